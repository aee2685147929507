import { createConnection } from 'mysql2/promise';
import type { Book } from './books.ts';
import { harm, lostWrites } from './oracle.ts';
import type { Rig } from './rig.ts';

/** Does each kind of damage, as Keyrow's SQL account, and returns those that the oracle overlooks. Keyrow must be stopped. */
export async function overlookedDamage(rig: Rig, books: Book[]) {
  const named = (name: string) => books.find((book) => book.name === name);
  const [first, second] = [...named('stamped').latest].filter(([, version]) => version !== null).map(([id]) => id);
  const sql = await createConnection(rig.world.sqlUrl.replace('root', 'keyrow:faults'));
  await sql.query(`UPDATE stamped SET version = 0, note = 'note 0' WHERE id = ${first}`);
  await sql.query(`DELETE FROM stamped WHERE id = ${second}`);
  await sql.query('UPDATE drained SET version = version + 1 WHERE id = 1');
  await sql.end();
  await named('polled').writeRedis(rig, 1, 1_000_000);
  await rig.redis.hset('polled:1', { version: 0 });

  const lost = await Promise.all(books.map((book) => lostWrites(rig, book)));
  const found = [...lost.flat(), ...(await harm(rig, books))];
  const planted = [
    `lost: stamped:${first} `,
    'lost: polled:1 ',
    `overwritten: row stamped:${first} `,
    'overwritten: polled:1 ',
    `removed unasked: row stamped:${second} `,
    'counted twice: drained:1 ',
  ];
  return planted.filter((start) => !found.some((text) => text.startsWith(start))).map((text) => `overlooked ${text}`);
}
