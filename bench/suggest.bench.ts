import { searchMappings } from '../electron/features/suggest/search.ts';
import { printText } from '../electron/shells/cli/output.ts';
import { openStores } from '../electron/workspace/open.ts';
import { inBatches } from '../shared/batches.ts';
import { benchmark, race, scaled } from './harness.ts';

const TABLES = 200;
const range = (count: number) => Array.from({ length: count }, (_, at) => at + 1);
const rowOf = (table: number, id: number) => ({
  id,
  name: `item ${table}-${id}`,
  price: `${table + id}.50`,
  stock: (id * table) % 97,
});

/** Tables have the same columns and the same ids, so only values tell them apart. A fifth of the keys mirror nothing. */
function suggesting(title: string, cached: number, prefixOf: (table: number) => string) {
  benchmark(`Suggesting mappings among ${TABLES} tables: ${title}`, async (world) => {
    const keys = scaled(1_000_000);
    const rows = Math.ceil((keys * 0.8) / cached);
    const isCached = (table: number) => table % (TABLES / cached) === 0;
    for (const table of range(TABLES)) {
      await world.query(
        `CREATE TABLE table${table} (id INT PRIMARY KEY, name VARCHAR(40), price DECIMAL(12,2), stock INT)`,
      );
      for (const ids of inBatches(range(isCached(table) ? rows : Math.min(rows, 2000)), 5000)) {
        const records = ids.map((id) => rowOf(table, id));
        await world.query(`INSERT INTO table${table} VALUES ?`, [records.map(Object.values)]);
        if (!isCached(table)) continue;
        const commands = records.map((record) => {
          const key = `${prefixOf(table)}:${record.id}`;
          return table % 3 ? ['hset', key, record] : ['set', key, JSON.stringify(record)];
        });
        await world.redis.pipeline(commands).exec();
      }
    }
    for (const ids of inBatches(range(Math.ceil(keys / 10)), 5000)) {
      await world.redis.mset(
        ids.flatMap((id) => [`lock:${id}`, '1', `session:${crypto.randomUUID()}`, `{"id":${id}}`]),
      );
    }

    const stores = await openStores({ redis: world.redisUrl, sql: world.sqlUrl }, world.host);
    const search = (thorough: boolean) => async () => {
      const { proposals, keysSeen } = await searchMappings(stores, { thorough });
      const right = proposals.filter(
        ({ settings }) => settings.key === `${prefixOf(Number(settings.table.slice(5)))}:{id}`,
      );
      printText(`${right.length} of ${cached} found, ${proposals.length - right.length} wrong, ${keysSeen} keys seen`);
    };
    const listKeys = async () => {
      for await (const _ of stores.redis.scan({ count: 5000 }));
    };
    await race(
      { 'SCAN alone': listKeys, suggest: search(false), 'suggest --thorough': search(true) },
      { items: keys, rounds: 1 },
    );
    await stores.close();
  });
}

suggesting('all cached, under their own names', TABLES, (table) => `table${table}`);
suggesting('ten cached, under unrelated names', 10, (table) => `c${table * 7}`);
