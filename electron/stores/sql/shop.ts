// The demo shop's own SQL. The shop stands for someone's application, so it uses the driver and none of our stores.

import type { Dialect } from '../../../shared/dialect.ts';

export const SHOP_DATABASE = 'shop';
export const SHOP_USER = 'shop';

const STAMP = 'updated_at DATETIME(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3)';

const SHOP_TABLES = {
  products: `id INT PRIMARY KEY, name VARCHAR(120) NOT NULL, category ENUM('kitchen', 'office', 'outdoor', 'home') NOT NULL,
    price DECIMAL(10, 2) NOT NULL, on_sale TINYINT(1) NOT NULL, badge VARCHAR(40), ${STAMP}`,
  customers: `id INT PRIMARY KEY, name VARCHAR(80) NOT NULL, email VARCHAR(120) NOT NULL UNIQUE,
    tier ENUM('basic', 'silver', 'gold') NOT NULL, city VARCHAR(60) NOT NULL, newsletter TINYINT(1) NOT NULL,
    joined_on DATE NOT NULL, ${STAMP}, KEY (updated_at)`,
  carts: `customer_id INT PRIMARY KEY, items JSON NOT NULL, total DECIMAL(10, 2) NOT NULL, touched_at DATETIME NOT NULL`,
  orders: `id BIGINT PRIMARY KEY, customer_id INT NOT NULL, status ENUM('placed', 'paid', 'shipped') NOT NULL,
    total DECIMAL(10, 2) NOT NULL, placed_at DATETIME(3) NOT NULL`,
  invoices: `id INT PRIMARY KEY, customer_id INT NOT NULL, issued_on DATE NOT NULL, KEY (customer_id)`,
  invoice_lines: `id INT PRIMARY KEY, invoice_id INT NOT NULL, product_id INT NOT NULL, quantity INT NOT NULL,
    unit_price DECIMAL(10, 2) NOT NULL, KEY (invoice_id)`,
  stock: `warehouse VARCHAR(20), product_id INT, quantity INT NOT NULL, PRIMARY KEY (warehouse, product_id)`,
  leaderboard: `customer_id INT PRIMARY KEY, points INT NOT NULL`,
  coupons: `code VARCHAR(20) PRIMARY KEY, percent_off DECIMAL(4, 1) NOT NULL`,
  daily_visitors: `day DATE PRIMARY KEY, guest INT NOT NULL DEFAULT 0, returning_customer INT NOT NULL DEFAULT 0,
    total INT NOT NULL DEFAULT 0`,
  reviews: `id INT PRIMARY KEY, product_id INT NOT NULL, stars TINYINT NOT NULL, body TEXT NOT NULL`,
};

export type ShopTable = keyof typeof SHOP_TABLES;

/** The same tables in PostgreSQL's words, where a trigger keeps `updated_at`. */
function postgresTable([name, columns]: [string, string]): string[] {
  const [declared = '', indexed] = columns.split(', KEY ');
  const translated = declared
    .replace(/(\w+) ENUM(\(.*?\))/g, '$1 TEXT CHECK ($1 IN $2)')
    .replace(/ ON UPDATE \S+?\(3\)/, '')
    .replaceAll('TINYINT(1)', 'BOOLEAN')
    .replaceAll('TINYINT', 'SMALLINT')
    .replaceAll('DATETIME', 'TIMESTAMPTZ')
    .replaceAll('JSON', 'JSONB');
  const stamp = `CREATE TRIGGER stamp BEFORE UPDATE ON ${name} FOR EACH ROW EXECUTE FUNCTION stamp()`;
  return [
    `CREATE TABLE ${name} (${translated})`,
    `ALTER TABLE ${name} REPLICA IDENTITY FULL, OWNER TO ${SHOP_USER}`,
    ...(indexed ? [`CREATE INDEX ON ${name} ${indexed}`] : []),
    ...(columns.includes(STAMP) ? [stamp] : []),
  ];
}

/** What the administrator runs: on the server, then in the shop's database, and last to lock itself out. */
export const SHOP_SET_UP: Record<Dialect, { user: string; server: string[]; tables: string[]; last: string[] }> = {
  postgres: {
    user: 'postgres',
    server: [`CREATE ROLE ${SHOP_USER} LOGIN REPLICATION`, `CREATE DATABASE ${SHOP_DATABASE} OWNER ${SHOP_USER}`],
    tables: [
      `CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN NEW.updated_at = clock_timestamp(); RETURN NEW; END'`,
      ...Object.entries(SHOP_TABLES).flatMap(postgresTable),
    ],
    last: ['ANALYZE', 'ALTER ROLE postgres NOLOGIN'],
  },
  mysql: {
    user: 'root',
    server: [
      `CREATE DATABASE ${SHOP_DATABASE}`,
      `CREATE USER ${SHOP_USER}@'%'`,
      `GRANT ALL ON ${SHOP_DATABASE}.* TO ${SHOP_USER}@'%'`,
      `GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO ${SHOP_USER}@'%'`,
    ],
    tables: Object.entries(SHOP_TABLES).map(([name, columns]) => `CREATE TABLE ${name} (${columns})`),
    last: [
      "SELECT CONCAT('DROP USER ', GROUP_CONCAT('root@', QUOTE(host))) INTO @statement FROM mysql.user WHERE user = 'root'",
      'PREPARE dropping FROM @statement',
      'EXECUTE dropping',
    ],
  },
};

export const shopSql = {
  insert: (table: string, columns: string[], rows: number) =>
    `INSERT INTO ${table} (${columns}) VALUES ${Array(rows).fill(`(${columns.map(() => '?')})`)}`,
  begin: 'BEGIN',
  commit: 'COMMIT',
  rollback: 'ROLLBACK',

  product: 'SELECT * FROM products WHERE id = ?',
  setPrice: 'UPDATE products SET price = ? WHERE id = ?',
  raisePrice: 'UPDATE products SET price = price + 1 WHERE id = ?',
  discontinue: 'DELETE FROM products WHERE id = ?',
  customer: 'SELECT * FROM customers WHERE id = ?',
  toggleNewsletter: 'UPDATE customers SET newsletter = NOT newsletter WHERE id = ?',
  raiseQuantity: 'UPDATE invoice_lines SET quantity = quantity + 1 WHERE id = ? * 10 + 1',
  setStock: 'UPDATE stock SET quantity = ? WHERE warehouse = ? AND product_id = ?',
};
