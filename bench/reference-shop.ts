export const COLUMNS = ['id', 'sku', 'name', 'price', 'stock', 'active', 'category_id', 'updated_at'];
const PAGE = 2000;

/** Table `items`, of eight columns, with ids from 1. */
export async function fillTable(world, count: number) {
  if (world.dialect === 'postgres') {
    await world.query(`CREATE TABLE items (id int PRIMARY KEY, sku varchar(16), name varchar(60), price numeric(10,2),
        stock int, active boolean, category_id int, updated_at timestamp(0));
      INSERT INTO items SELECT id, 'SKU-' || lpad(id::text, 8, '0'), 'Walnut desk lamp, model ' || id, id % 9973 / 10.0,
        id % 211, id % 7 > 0, id % 97, timestamp '2026-01-01' + id * interval '1 second' FROM generate_series(1, ${count}) id`);
    await world.query('VACUUM ANALYZE items');
    return;
  }
  await world.query(`CREATE TABLE items (id INT PRIMARY KEY, sku VARCHAR(16), name VARCHAR(60), price DECIMAL(10,2), stock INT,
      active TINYINT(1), category_id INT, updated_at DATETIME);
    CREATE TABLE thousand (n INT PRIMARY KEY); INSERT INTO thousand VALUES ${Array.from({ length: 1000 }, (_, n) => `(${n})`)}`);
  for (let from = 0; from < count; from += 100_000) {
    await world.query(`INSERT INTO items SELECT id, CONCAT('SKU-', LPAD(id, 8, '0')), CONCAT('Walnut desk lamp, model ', id),
        id % 9973 / 10, id % 211, id % 7 > 0, id % 97, '2026-01-01' + INTERVAL id SECOND
      FROM (SELECT ${from + 1} + a.n * 1000 + b.n AS id FROM thousand a, thousand b WHERE a.n < 100) ids WHERE id <= ${count} ORDER BY id`);
  }
}

export async function* pages(world, table = 'items') {
  for (let after = 0; ; ) {
    const rows = await world.query(`SELECT * FROM ${table} WHERE id > ${after} ORDER BY id LIMIT ${PAGE}`);
    if (rows.length === 0) return;
    yield rows;
    after = rows.at(-1).id;
  }
}

export async function fillRedis(world, commandFor, table?: string) {
  for await (const rows of pages(world, table)) await world.redis.pipeline(rows.map(commandFor)).exec();
}

export const springDocument = (row) =>
  JSON.stringify({
    '@class': 'shop.Item',
    id: row.id,
    sku: row.sku,
    name: row.name,
    price: ['java.math.BigDecimal', Number(row.price)],
    stock: row.stock,
    active: Boolean(row.active),
    categoryId: row.category_id,
    updatedAt: Date.parse(`${row.updated_at}Z`),
  });

/** The script that people write: pages of rows, a pipeline for each, one direction. Gives the number of differences. */
export async function usualDiff(world, command: string, isSame) {
  let differences = 0;
  for await (const rows of pages(world)) {
    const replies = await world.redis.pipeline(rows.map((row) => [command, `item:${row.id}`])).exec();
    for (const [at, row] of rows.entries()) if (!isSame(replies[at][1], row)) differences++;
  }
  return differences;
}

/** The script for a cache that holds only some rows: `SCAN`, then each answer's hashes and rows, asked for together. */
export async function diffByKeys(world, isSame, match = 'item:*') {
  let differences = 0;
  for await (const keys of world.redis.scanStream({ match, count: 1000 })) {
    if (keys.length === 0) continue;
    const ids = keys.map((key) => Number(key.split(':')[1]));
    const [replies, rows] = await Promise.all([
      world.redis.pipeline(keys.map((key) => ['hgetall', key])).exec(),
      world.query(`SELECT * FROM items WHERE id IN (${ids})`),
    ]);
    const byId = new Map(rows.map((row) => [row.id, row]));
    for (const [at, id] of ids.entries()) if (!byId.has(id) || !isSame(replies[at][1], byId.get(id))) differences++;
  }
  return differences;
}

/** The least that a preview of warming must do: read every row, and ask whether its key exists. */
export async function countMissing(world) {
  const counts = [];
  for await (const rows of pages(world)) counts.push(world.redis.exists(rows.map((row) => `item:${row.id}`)));
  await Promise.all(counts);
}

const FILL_IF_ABSENT = `local words, each = cjson.decode(ARGV[1]), ${COLUMNS.length * 2}
for i, key in ipairs(KEYS) do
  if redis.call('EXISTS', key) == 0 then redis.call('HSET', key, unpack(words, (i - 1) * each + 1, i * each)) end
end`;

/** The least that warming must do so as never to write a stale value: lock the rows, and fill only absent keys. */
export async function guardedFill(world, count: number) {
  let next = 1;
  const writer = async () => {
    const sql = await world.connectSql();
    while (next <= count) {
      const range = `BETWEEN ${next} AND ${next + 499}`;
      next += 500;
      const [[, rows]] = await sql.query(`BEGIN; SELECT * FROM items WHERE id ${range} LOCK IN SHARE MODE`);
      const words = [];
      for (const row of rows) for (const column of COLUMNS) words.push(column, String(row[column]));
      const keys = rows.map((row) => `item:${row.id}`);
      await world.redis.eval(FILL_IF_ABSENT, keys.length, keys, JSON.stringify(words));
      await sql.query('COMMIT');
    }
  };
  await Promise.all([writer(), writer(), writer()]);
}
