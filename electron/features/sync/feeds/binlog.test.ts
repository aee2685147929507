import { expect } from 'vitest';
import { makeCertificates } from '../../../testing/certificates.ts';
import { describeFeed } from '../../../testing/feed-suite.ts';
import { createStock, mirrorOf, openMirror } from '../../../testing/mirror.ts';
import { test } from '../../../testing/test.ts';

const sync = { feed: 'binlog' };

describeFeed({ name: 'binlog', truth: 'sql', deletes: 'always', prepare: () => ({ sync }) });

test('mappings resume from their own checkpoints on one stream, and through a crash of the server', async ({
  makeWorld,
}) => {
  // MariaDB always has GTIDs, and MySQL has none in the other tests.
  const world = await makeWorld({ sqlArgs: ['--loose-gtid-mode=ON', '--loose-enforce-gtid-consistency=ON'] });
  const names = ['a', 'b', 'c'];
  for (const name of names) await createStock(world, name, 3);
  const mirror = await openMirror(world, Object.fromEntries(names.map((name) => [name, mirrorOf(name, sync)])));
  const changeAll = (id, stock) =>
    world.query(names.map((name) => `UPDATE ${name} SET stock = ${stock} WHERE id = ${id}`).join(';'));
  await Promise.all(names.map((name) => mirror.start(name)));
  const canaries = await Promise.all(names.map((name) => mirror.plantCanary(name)));

  for (const [at, name] of names.entries()) {
    await mirror.engine(name).stop();
    await changeAll(at + 1, 1);
  }
  await Promise.all(names.map((name) => mirror.start(name)));
  expect(await Promise.all(canaries.map((noPassRan) => noPassRan()))).toEqual([true, true, true]);
  for (const name of names) await mirror.inStep(name);
  const streams = async () =>
    (await world.query('SHOW PROCESSLIST')).filter(({ Command }) => /Binlog Dump/.test(Command));
  await expect.poll(streams).toHaveLength(1);

  await world.sqlServer.restart();
  world.sql = await world.connectSql();
  await changeAll(1, 2);
  for (const name of names) await mirror.inStep(name);
});

test('a transaction larger than the backlog is written without a pass, over TLS too', async ({ makeWorld }) => {
  const { ca, server } = await makeCertificates('IP:127.0.0.1');
  const world = await makeWorld({ sqlArgs: [`--ssl-cert=${server.cert}`, `--ssl-key=${server.key}`] });
  await createStock(world, 'stock', 0);
  // Rows without keys cost a partial cache little, so the transaction can be large.
  const mirror = await openMirror(
    world,
    { stock: mirrorOf('stock', sync, { coverage: 'partial' }) },
    { sql: { url: world.sqlUrl, tls: { ca } } },
  );
  await mirror.start();
  const noPassRan = await mirror.plantCanary();
  const cached = [1, 15_000, 60_000].map((id) => `stock:${id}`);
  for (const key of cached) await world.redis.hset(key, 'stock', 0);

  await world.query('INSERT INTO stock VALUES ?', [Array.from({ length: 60_000 }, (_, at) => [at + 1, 5])]);
  await expect.poll(() => world.redis.exists(cached)).toBe(0);
  expect(await noPassRan()).toBe(true);
});
