import { type Book, UNCOMMITTED } from './books.ts';
import { whileHot } from './mishaps.ts';
import { harm, lostWrites, staleWhileHot } from './oracle.ts';
import type { Rig } from './rig.ts';

/** Each side takes one lock and then asks for the other's. The application has changed less, so it is the victim. */
function plantDeadlock({ sql }: Rig) {
  return sql.asKeyrow(async (keyrow) => {
    await keyrow.holdGate();
    let waiting: Promise<unknown>;
    await sql
      .transaction(async (application) => {
        await application.holdOwner(1);
        waiting = keyrow.holdOwner(1);
        await application.lockRows('gate');
      })
      .catch(() => {});
    await waiting;
  });
}

/** Does each kind of damage, as Keyrow's SQL account, and returns those that the oracle overlooks. Keyrow must be stopped. */
export async function overlookedDamage(rig: Rig, books: Book[]) {
  const { stamped, drained, viewed, scored, notified, polled, ranked, lined, joined, logged, cached } =
    Object.fromEntries(books.map((book) => [book.name, book]));
  const [[first, second], [score], [orphan]] = [stamped, scored, notified].map((book) =>
    [...book.latest.keys()].filter((id) => book.latest.get(id) !== null),
  );
  stamped.keyless.add(second);
  await rig.sql.asKeyrow(async (sql) => {
    await stamped.writeSql({ sql }, first, 0);
    await stamped.writeSql({ sql }, second, null);
    await drained.writeSql({ sql }, 1, drained.latest.get(1) + 1);
    await viewed.writeSql({ sql }, 1, 1);
    await viewed.writeSql({ sql }, 2, viewed.latest.get(2) * 2);
    await scored.writeSql({ sql }, score, 0);
    await sql.write(notified.name, orphan, { owner_id: null });
  });
  await plantDeadlock(rig);
  for (const book of [polled, ranked]) await book.writeRedis(rig, 1, 1_000_000);
  await rig.redis.hset('polled:1', { version: 0 });
  await rig.redis.zadd('ranked', 0, 1);
  for (const book of [lined, joined]) await book.writeRedis(rig, 1, 0);
  await cached.writeRedis(rig, 1, UNCOMMITTED);
  await cached.writeRedis(rig, 1, null);
  const stale = await whileHot(rig, logged, (id) => staleWhileHot(rig, logged, id, 100));

  const lost = await Promise.all(books.map((book) => lostWrites(rig, book)));
  const found = [...stale, ...lost.flat().map(({ text }) => text), ...(await harm(rig, books))];
  const planted = [
    ...[`stamped:${first}`, `stamped:${second}`, `scored:${score}`, `notified:${orphan}`].map((id) => `lost: ${id} `),
    ...['polled', 'ranked', 'viewed', 'lined', 'joined'].map((name) => `lost: ${name}:1 `),
    ...[`row stamped:${first}`, 'row viewed:1', 'polled:1', 'ranked:1'].map((record) => `overwritten: ${record} `),
    `removed unasked: row stamped:${second} `,
    'counted twice: drained:1 ',
    'counted twice: viewed:2 ',
    'never committed: cached:1',
    'deadlock victim: ',
    'stale while hot: logged:',
  ];
  return planted.filter((start) => !found.some((text) => text.startsWith(start))).map((text) => `overlooked ${text}`);
}
