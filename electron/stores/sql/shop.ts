// The demo shop's own SQL. The shop stands for someone's application, so it uses the driver and none of our stores.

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

export const shopSql = {
  create: [
    `CREATE DATABASE ${SHOP_DATABASE}`,
    `USE ${SHOP_DATABASE}`,
    ...Object.entries(SHOP_TABLES).map(([name, columns]) => `CREATE TABLE ${name} (${columns})`),
    `CREATE USER ${SHOP_USER}@'%'`,
    `GRANT ALL ON ${SHOP_DATABASE}.* TO ${SHOP_USER}@'%'`,
    `GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO ${SHOP_USER}@'%'`,
  ],
  insert: 'INSERT INTO ?? (??) VALUES ?',
  rootHosts: "SELECT host AS host FROM mysql.user WHERE user = 'root'",
  dropRoot: 'DROP USER root@?',

  product: 'SELECT * FROM products WHERE id = ?',
  setPrice: 'UPDATE products SET price = ? WHERE id = ?',
  raisePrice: 'UPDATE products SET price = price + 1 WHERE id = ?',
  discontinue: 'DELETE FROM products WHERE id = ?',
  customer: 'SELECT * FROM customers WHERE id = ?',
  toggleNewsletter: 'UPDATE customers SET newsletter = NOT newsletter WHERE id = ?',
  raiseQuantity: 'UPDATE invoice_lines SET quantity = quantity + 1 WHERE invoice_id = ? ORDER BY id LIMIT 1',
  setStock: 'UPDATE stock SET quantity = ? WHERE warehouse = ? AND product_id = ?',
};
