import { Redis } from 'ioredis';
import { createConnection, type RowDataPacket } from 'mysql2/promise';
import pg from 'pg';
import { inBatches } from '../../../../shared/batches.ts';
import type { Dialect } from '../../../../shared/dialect.ts';
import type { MappingSettings } from '../../../../shared/settings/mapping.ts';
import { SHOP_DATABASE, SHOP_SET_UP, type ShopTable, shopSql } from '../../../stores/sql/shop.ts';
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
  dialect: Dialect;
  redis: PrivateServer;
  sql: PrivateServer;
}

interface ShopConnection {
  /** Each `?` stands for a value. */
  query(statement: string, values?: unknown[]): Promise<unknown[]>;
  destroy(): void;
}

/** The shop's own connections. They never reconnect. */
export interface ShopClients {
  redis: Redis;
  sql: ShopConnection;
}

type Login = { host: string; port: number; user: string; database?: string };

// A lost connection also rejects the next command, which is where it is reported.
const CONNECT: Record<Dialect, (login: Login) => Promise<ShopConnection>> = {
  async mysql(login) {
    const connection = (await createConnection({ ...login, timezone: 'Z' })).on('error', () => {});
    return {
      query: async (statement, values) => (await connection.query<RowDataPacket[]>(statement, values))[0],
      destroy: () => connection.destroy(),
    };
  },
  async postgres(login) {
    const client = new pg.Client({ database: login.user, ...login, ssl: false }).on('error', () => {});
    // As MySQL's driver gives them.
    client.setTypeParser(pg.types.builtins.BOOL, (text: string) => Number(text === 't'));
    client.setTypeParser(pg.types.builtins.DATE, (text: string) => new Date(text));
    await client.connect();
    return {
      async query(statement, values = []) {
        let count = 0;
        const inUtc = values.map((value) => (value instanceof Date ? value.toISOString() : value));
        return (
          await client.query(
            statement.replaceAll('?', () => `$${++count}`),
            inUtc,
          )
        ).rows;
      },
      destroy: () => client.connection.stream.destroy(),
    };
  },
};

export async function withClients(
  servers: ShopServers,
  account: { user: string; database?: string },
  work: (clients: ShopClients) => Promise<void>,
): Promise<void> {
  const sql = await CONNECT[servers.dialect]({ host: servers.sql.host, port: servers.sql.port, ...account });
  const redis = new Redis(servers.redis.port, servers.redis.host, { protocol: 2, retryStrategy: null });
  redis.on('error', () => {});
  try {
    await work({ redis, sql });
  } finally {
    redis.disconnect();
    sql.destroy();
  }
}

/** Fills fresh servers, then locks the administrator out: it has no password, and anyone here can reach the port. */
export async function fillShop(servers: ShopServers): Promise<void> {
  const { user, server, tables, last } = SHOP_SET_UP[servers.dialect];
  await withClients(servers, { user }, async ({ sql }) => {
    for (const statement of server) await sql.query(statement);
  });
  await withClients(servers, { user, database: SHOP_DATABASE }, async ({ redis, sql }) => {
    for (const statement of tables) await sql.query(statement);
    for (const [table, sample] of Object.entries(SAMPLE_TABLES)) {
      const rows = sample.rows();
      for (const batch of inBatches(rows, ROWS_PER_INSERT)) {
        await sql.query(shopSql.insert(table, Object.keys(rows[0] ?? {}), batch.length), batch.flatMap(Object.values));
      }
      const pipeline = redis.pipeline();
      sample.fillRedis?.(pipeline, rows);
      for (const [error] of (await pipeline.exec()) ?? []) if (error) throw error;
    }
    for (const statement of last) await sql.query(statement);
  });
}
