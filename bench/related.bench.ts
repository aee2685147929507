import { groupBy } from '../shared/group-by.ts';
import { benchmark, race, scaled } from './harness.ts';
import { diffs, expectCount, SERVERS } from './keyrow.ts';
import { fillTable, pages } from './reference-shop.ts';

const COUNT = scaled(100_000);
const ORDERS = {
  table: 'orders',
  key: 'order:{id}',
  layout: 'json',
  truth: 'sql',
  related: {
    customer: { table: 'customers', join: { customer_id: 'id' } },
    lines: { table: 'order_lines', join: { id: 'order_id' }, many: true },
  },
};
const FOLLOWERS = {
  table: 'follows',
  key: 'followers:{user_id}',
  layout: 'list',
  rows: 'list',
  value: 'follower_id',
  orderBy: 'follower_id',
  truth: 'sql',
};

/** Pages of orders as the application would cache them, with one statement for each table. */
async function* documents(world) {
  for await (const orders of pages(world, 'orders')) {
    const [ids, customerIds] = [orders.map(({ id }) => id), orders.map(({ customer_id }) => customer_id)];
    const customers = await world.query('SELECT * FROM customers WHERE id IN (?)', [customerIds]);
    const lines = await world.query('SELECT * FROM order_lines WHERE order_id IN (?) ORDER BY id', [ids]);
    const [customerOf, linesOf] = [
      groupBy<Record<string, number>, number>(customers, ({ id }) => id),
      groupBy<Record<string, number>, number>(lines, ({ order_id }) => order_id),
    ];
    yield orders.map((order) => ({
      ...order,
      customer: customerOf.get(order.customer_id)[0],
      lines: linesOf.get(order.id),
    }));
  }
}

const keyOf = ({ id }) => `order:${id}`;
const agree = (cached, row, columns: string[]) => columns.every((column) => cached[column] === row[column]);
const isSame = (cached, order) =>
  agree(cached, order, ['id', 'total', 'customer_id']) &&
  agree(cached.customer, order.customer, ['id', 'name', 'email']) &&
  cached.lines.length === order.lines.length &&
  order.lines.every((line, at) => agree(cached.lines[at], line, ['id', 'order_id', 'sku', 'quantity']));

async function script(world) {
  let differences = 0;
  for await (const orders of documents(world)) {
    const texts = await world.redis.mget(orders.map(keyOf));
    differences += orders.filter((order, at) => !isSame(JSON.parse(texts[at]), order)).length;
  }
  return differences;
}

benchmark(
  'Orders with a customer and five lines each, 0.1 % drifted',
  async (world) => {
    await fillTable(world, COUNT);
    await world.query(`CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(40), email VARCHAR(60));
      CREATE TABLE orders (id INT PRIMARY KEY, total DECIMAL(10,2), customer_id INT, KEY (customer_id));
      CREATE TABLE order_lines (id INT PRIMARY KEY, order_id INT, sku VARCHAR(16), quantity INT, KEY (order_id));
      INSERT INTO customers SELECT id, CONCAT('Customer ', id), CONCAT('c', id, '@example.com') FROM items;
      INSERT INTO orders SELECT id, price, id FROM items;
      INSERT INTO order_lines SELECT id * 5 + n, id, sku, n + 1 FROM items, thousand WHERE n < 5 ORDER BY 1;
      ANALYZE TABLE customers, orders, order_lines`);
    for await (const orders of documents(world)) {
      await world.redis.mset(orders.flatMap((order) => [keyOf(order), JSON.stringify(order)]));
    }
    const { affectedRows } = await world.query('UPDATE order_lines SET quantity = 9 WHERE id % 5000 = 5');
    await race(
      {
        'a batched script, one way': async () => expectCount(await script(world), affectedRows),
        ...(await diffs(world, ORDERS, affectedRows)),
      },
      { items: COUNT, rounds: 7 },
    );
  },
  SERVERS,
);

benchmark(
  'Lists of twenty ids, 0.1 % drifted',
  async (world) => {
    const count = Math.ceil(COUNT / 4);
    await fillTable(world, count);
    await world.query(`CREATE TABLE follows (user_id INT, follower_id INT, PRIMARY KEY (user_id, follower_id));
      INSERT INTO follows SELECT id, id + n * 7 FROM items, thousand WHERE n < 20 ORDER BY 1, 2; ANALYZE TABLE follows`);
    async function* lists() {
      for (let from = 1; from <= count; from += 1000) {
        const rows = await world.query(
          `SELECT * FROM follows WHERE user_id BETWEEN ${from} AND ${from + 999} ORDER BY 1, 2`,
        );
        yield Array.from(
          groupBy<Record<string, number>, number>(rows, ({ user_id }) => user_id),
          ([id, own]) => [`followers:${id}`, own.map(({ follower_id }) => follower_id)],
        );
      }
    }
    for await (const page of lists()) await world.redis.pipeline(page.map((list) => ['rpush', ...list])).exec();
    const { affectedRows } = await world.query(
      'DELETE FROM follows WHERE user_id % 1000 = 1 AND follower_id = user_id',
    );
    async function listScript() {
      let differences = 0;
      for await (const page of lists()) {
        const replies = await world.redis.pipeline(page.map(([key]) => ['lrange', key, 0, -1])).exec();
        differences += page.filter(([, ids], at) => String(ids) !== String(replies[at][1])).length;
      }
      expectCount(differences, affectedRows);
    }
    await race(
      { 'a batched script, one way': listScript, ...(await diffs(world, FOLLOWERS, affectedRows)) },
      { items: count },
    );
  },
  SERVERS,
);
