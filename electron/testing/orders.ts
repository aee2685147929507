/** An order with its customer, the name of the customer's country, its lines and the labels of its tags. */
export const ORDERS = {
  table: 'orders',
  key: 'order:{id}',
  layout: 'json',
  truth: 'sql',
  fields: { countryName: 'customer.country.name' },
  related: {
    customer: {
      table: 'customers',
      join: { customer_id: 'id' },
      ignore: ['secret'],
      related: { country: { table: 'countries', join: { country_code: 'code' } } },
    },
    lines: { table: 'order_lines', join: { id: 'order_id' }, many: true },
    tags: {
      table: 'tags',
      through: { table: 'order_tags', join: { id: 'order_id' } },
      join: { tag_id: 'id' },
      many: true,
      value: 'label',
    },
  },
};

/** Order N has customer N, of country CN, the lines N1 and N2, and both tags. No foreign key is declared. */
export async function addOrders(world, count: number) {
  await world.query(`CREATE TABLE countries (code VARCHAR(8) PRIMARY KEY, name VARCHAR(40));
    CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(40), secret VARCHAR(40), country_code VARCHAR(8), KEY (country_code));
    CREATE TABLE orders (id INT PRIMARY KEY, total DECIMAL(8,2), customer_id INT, KEY (customer_id));
    CREATE TABLE order_lines (id INT PRIMARY KEY, order_id INT, sku VARCHAR(20), quantity INT, KEY (order_id));
    CREATE TABLE tags (id INT PRIMARY KEY, label VARCHAR(20));
    CREATE TABLE order_tags (order_id INT, tag_id INT, PRIMARY KEY (order_id, tag_id), KEY (tag_id));
    INSERT INTO tags VALUES (1, 'gift'), (2, 'express')`);
  const insert = (table, rowsOf) =>
    world.query(`INSERT INTO ${table} VALUES ?`, [Array.from({ length: count }, (_, at) => rowsOf(at + 1)).flat()]);
  await insert('countries', (n) => [[`C${n}`, `Country ${n}`]]);
  await insert('customers', (n) => [[n, `Customer ${n}`, 'hidden', `C${n}`]]);
  await insert('orders', (n) => [[n, `${n}.50`, n]]);
  await insert('order_lines', (n) => [1, 2].map((line) => [n * 10 + line, n, `SKU-${n}-${line}`, line]));
  await insert('order_tags', (n) => [1, 2].map((tag) => [n, tag]));
}

/** Caches every order as the tables now have it. */
export async function cacheOrders(world, reshape = (order) => order) {
  const lines = await world.query('SELECT * FROM order_lines ORDER BY id');
  const tags = await world.query('SELECT order_id, label FROM order_tags JOIN tags ON id = tag_id ORDER BY id');
  const orders = await world.query(`SELECT o.*, c.name, n.name AS country FROM orders o
    JOIN customers c ON c.id = customer_id JOIN countries n ON code = country_code`);
  const documents = orders.map(({ id, total, customer_id, name, country }) => {
    const own = (rows) => rows.filter(({ order_id }) => order_id === id);
    const order = {
      id,
      total,
      customer: { id: customer_id, name },
      countryName: country,
      lines: own(lines).map(({ id, sku, quantity }) => ({ id, sku, quantity })),
      tags: own(tags).map(({ label }) => label),
    };
    return [`order:${id}`, JSON.stringify(reshape(order))];
  });
  await world.redis.mset(documents.flat());
}
