import { readFile } from 'node:fs/promises';
import type { World } from './world.ts';

const THIRTY =
  'FROM (WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 30) SELECT n FROM up) up';
const DAY = "TIMESTAMP '2025-12-31 09:30:00' + INTERVAL n DAY";

/** Fills Redis with what real Spring Data Redis and Redisson wrote, and SQL with the rows that they were written from. */
export async function loadSpringShop(world: World) {
  const commands = await readFile(new URL('../model/codecs/fixtures/spring-shop.txt', import.meta.url), 'utf8');
  const lines = commands
    .trim()
    .split('\n')
    .map((line) => line.split(' '));
  await Promise.all(
    lines.map(([name, ...parts]) => world.redis.call(name, ...parts.map((hex) => Buffer.from(hex, 'hex')))),
  );
  await world.query(`
    CREATE TABLE offers (id BIGINT PRIMARY KEY, title VARCHAR(40), unit_price DECIMAL(10,2), active TINYINT(1),
      updated_at DATETIME, tags JSON, cost DECIMAL(10,2));
    INSERT INTO offers SELECT 1281148133983686700 + n, CONCAT('Offer ', n), n * 1.5, n % 2 = 0, ${DAY},
      JSON_ARRAY('new', CONCAT('t', n)), n ${THIRTY};
    CREATE TABLE orders (id BIGINT PRIMARY KEY, status ENUM('OPEN', 'SHIPPED'), total DECIMAL(10,2), placed_at DATETIME(6), note TEXT);
    INSERT INTO orders SELECT n, ELT(n % 2 + 1, 'OPEN', 'SHIPPED'), n * 10.05, ${DAY}, IF(n % 3, CONCAT('Note ', n), NULL) ${THIRTY};
    CREATE TABLE customers (id BIGINT PRIMARY KEY, full_name VARCHAR(40), email VARCHAR(40) UNIQUE, born DATE, nickname VARCHAR(40))
      CHARSET utf8mb4;
    INSERT INTO customers SELECT n, CONCAT('고객 ', n), CONCAT('c', n, '@example.com'), DATE '1990-04-30' + INTERVAL n DAY,
      CONCAT('nick', n) ${THIRTY};
    CREATE TABLE inventory (sku VARCHAR(20) PRIMARY KEY, quantity INT);
    INSERT INTO inventory SELECT CONCAT('SKU-', n), n * 7 ${THIRTY}`);
}
