import { Redis } from 'ioredis';
import { type Connection, createConnection, type RowDataPacket } from 'mysql2/promise';
import { inBatches } from '../../../../shared/batches.ts';
import type { MappingSettings } from '../../../../shared/settings/mapping.ts';
import { type ShopTable, shopSql } from '../../../stores/sql/shop.ts';
import type { PrivateServer } from '../servers/private-server.ts';
import { carts, orders } from './checkout.ts';
import { customers } from './customers.ts';
import { invoiceLines, invoices } from './invoices.ts';
import { coupons, leaderboard } from './loyalty.ts';
import { products } from './products.ts';
import type { SampleTable } from './sample-table.ts';
import { stock } from './stock.ts';
import { reviews } from './unmapped.ts';
import { visitors } from './visitors.ts';

const ROWS_PER_INSERT = 2000;

const SAMPLE_TABLES: Record<ShopTable, SampleTable> = {
  products,
  customers,
  stock,
  coupons,
  invoices,
  invoice_lines: invoiceLines,
  carts,
  orders,
  leaderboard,
  daily_visitors: visitors,
  reviews,
};

export const shopMappings: Record<string, MappingSettings> = Object.fromEntries(
  Object.entries(SAMPLE_TABLES).flatMap(([table, { mapping }]) =>
    mapping ? [[mapping.name, { table, ...mapping.settings }]] : [],
  ),
);

export interface ShopServers {
  redis: PrivateServer;
  sql: PrivateServer;
}

/** The shop's own connections. They never reconnect. */
export interface ShopClients {
  redis: Redis;
  sql: Connection;
}

export async function withClients(
  servers: ShopServers,
  account: { user: string; database?: string },
  work: (clients: ShopClients) => Promise<void>,
): Promise<void> {
  const sql = await createConnection({ host: servers.sql.host, port: servers.sql.port, timezone: 'Z', ...account });
  const redis = new Redis(servers.redis.port, servers.redis.host, { protocol: 2, retryStrategy: null });
  // A lost connection also rejects the next command, which is where it is reported.
  sql.on('error', () => {});
  redis.on('error', () => {});
  try {
    await work({ redis, sql });
  } finally {
    redis.disconnect();
    sql.destroy();
  }
}

/** Fills fresh servers, then removes `root`: it has no password, and anyone on this machine can reach the port. */
export const fillShop = (servers: ShopServers): Promise<void> =>
  withClients(servers, { user: 'root' }, async ({ redis, sql }) => {
    for (const statement of shopSql.create) await sql.query(statement);
    for (const [table, sample] of Object.entries(SAMPLE_TABLES)) {
      const rows = sample.rows();
      for (const batch of inBatches(rows, ROWS_PER_INSERT)) {
        const values = batch.map((row) => Object.values(row));
        await sql.query(shopSql.insert, [table, Object.keys(rows[0] ?? {}), values]);
      }
      const pipeline = redis.pipeline();
      sample.fillRedis?.(pipeline, rows);
      for (const [error] of (await pipeline.exec()) ?? []) if (error) throw error;
    }
    const [roots] = await sql.query<RowDataPacket[]>(shopSql.rootHosts);
    for (const { host } of roots) await sql.query(shopSql.dropRoot, [host]);
  });
