import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect } from 'vitest';
import { idsUpTo, printsState } from '../../../testing/engines.ts';
import { describeFeed } from '../../../testing/feed-suite.ts';
import { KafkaBroker } from '../../../testing/kafka-broker.ts';
import { createStock, mirrorOf, openMirror } from '../../../testing/mirror.ts';
import { servicesOf } from '../../../testing/services.ts';
import { test } from '../../../testing/test.ts';

let broker: KafkaBroker;

// The first run also fetches Kafka, and perhaps Java.
beforeAll(async () => {
  broker = await KafkaBroker.start();
}, 900_000);
afterAll(() => broker?.stop());

const syncOf = (topic, settings = {}) => ({
  feed: 'kafka',
  brokers: [broker.address],
  topic,
  group: topic,
  ...settings,
});

/** An update, in each of the three formats in turn. */
const message = ({ database }, id, table = 'stock') =>
  [
    { database, table, type: 'UPDATE', isDdl: false, data: [{ id: String(id) }], old: [{}] },
    { op: 'u', source: { db: database, table }, before: { id }, after: { id } },
    { database, table, type: 'update', data: { id }, old: {} },
  ][id % 3];

async function mirrored(world, { rows = 3, partitions = 1, settings = {} } = {}) {
  await createStock(world, 'stock', rows);
  const topic = await broker.createTopic(partitions);
  const mirror = await openMirror(world, { stock: mirrorOf('stock', syncOf(topic, settings)) });
  const change = async (id, stock, partition = 0) => {
    await world.query('UPDATE stock SET stock = ? WHERE id = ?', [stock, id]);
    await broker.send(topic, [message(world, id)], () => partition);
  };
  return { ...mirror, topic, change };
}

describeFeed({
  name: 'kafka',
  truth: 'sql',
  deletes: 'always',
  async prepare(world) {
    const topic = await broker.createTopic(3);
    // In batches and a little late, as real producers send.
    const unsent = [];
    let sending = Promise.resolve();
    const send = () => unsent.length > 0 && broker.send(topic, unsent.splice(0), (index) => index % 3);
    world.onClose(() => sending);
    const wrote = (id) => {
      unsent.push(message(world, id, 'items'));
      sending = sending.then(send);
    };
    return { sync: syncOf(topic), wrote };
  },
});

test("batches of Kafka's Java producer are read, in every codec", async ({ world }) => {
  const codecs = ['none', 'gzip', 'snappy', 'lz4', 'zstd'];
  const each = 200;
  const { topic, inStep } = await mirrored(world, { rows: codecs.length * each });
  await printsState(await world.startKeyrow(['run', '--json']), 'live');
  await world.query('UPDATE stock SET stock = id + 1000');
  // Long enough for a batch to span several of Snappy's and LZ4's blocks.
  const long = (id) => ({ ...message(world, id), note: `${id} `.repeat(500) });
  const batchOf = (at) => idsUpTo(each).map((id) => long(at * each + id));
  await broker.sendFromJava(topic, Object.fromEntries(codecs.map((codec, at) => [codec, batchOf(at)])));
  await expect.poll(() => broker.committed(topic)).toEqual([codecs.length * each]);
  await inStep();
});

test('an XA transaction arrives when it commits, though its message came when it was prepared', async ({
  makeWorld,
}) => {
  // A server of its own, since an XA commit costs every Kafka engine on the server a pass.
  const world = await makeWorld({ sqlArgs: [] });
  const { topic, start, inStep } = await mirrored(world);
  await start();
  const application = await world.connectSql();
  await application.query("XA START 'x'; UPDATE stock SET stock = 6 WHERE id = 1; XA END 'x'; XA PREPARE 'x'");
  await broker.send(topic, [message(world, 1)], () => 0);
  await expect.poll(() => broker.committed(topic)).toEqual([1]);
  await application.query("XA COMMIT 'x'");
  await inStep();
});

test('two workers share four partitions, and killing one midway loses nothing', async ({ world }) => {
  const rows = 2000;
  const { topic, inStep } = await mirrored(world, { rows, partitions: 4 });
  const workers = [await world.startKeyrow(['run', '--json']), await world.startKeyrow(['run', '--json'])];
  await Promise.all(workers.map((worker) => printsState(worker, 'live')));
  await expect.poll(() => broker.sharesOf(topic)).toEqual([2, 2]);
  await expect.poll(() => broker.committed(topic)).toEqual([0, 0, 0, 0]);

  const change = async (ids) => {
    await world.query('UPDATE stock SET stock = id WHERE id BETWEEN ? AND ?', [ids[0], ids.at(-1)]);
    await broker.send(
      topic,
      ids.map((id) => message(world, id)),
      (index) => index % 4,
    );
  };
  // This keeps both workers in the middle of messages that they have read and cannot write.
  await world.redis.client('PAUSE', 20_000, 'WRITE');
  await change(idsUpTo(rows / 2));
  await expect.poll(() => world.redis.info('clients')).toMatch(/blocked_clients:2/);
  expect(await broker.committed(topic)).toEqual([0, 0, 0, 0]);

  await workers[0].stop('SIGKILL');
  await world.redis.client('UNPAUSE');
  await change(idsUpTo(rows).slice(rows / 2));

  await inStep();
  await expect.poll(() => broker.committed(topic)).toEqual([500, 500, 500, 500]);
  const diff = await world.keyrow(['diff', '--json']);
  expect([diff.status, diff.lines]).toMatchObject([0, [{ type: 'summary', equal: rows }]]);
});

test('an unreadable message is parked with its place and made up for, and the feed goes on', async ({ world }) => {
  const { topic, start, inStep, change } = await mirrored(world, { partitions: 2 });
  const engine = await start();
  await world.query('UPDATE stock SET stock = 1 WHERE id = 1');
  await broker.send(topic, [null, '{"database":"sho'], () => 1);
  await change(2, 2, 1);

  await inStep();
  await expect.poll(() => broker.committed(topic)).toEqual([0, 3]);
  expect(await engine.readSaved()).toMatchObject([
    { label: `${topic} partition 1 offset 1`, excerpt: '{"database":"sho' },
  ]);
  expect(engine.status.state).toBe('live');
});

test("it resumes from the group's offsets, and other tables' messages cost no pass", async ({ world }) => {
  const { topic, start, inStep, change, plantCanary, workspace } = await mirrored(world);
  const engine = await start();
  await engine.stop();
  const noPassRan = await plantCanary();
  const seen = [];
  servicesOf(workspace).sources.kafkaListeners.add((row) => seen.push(row.show()));

  const fixture = (name) =>
    readFileSync(new URL(`../../../pipeline/changes/kafka/fixtures/${name}.jsonl`, import.meta.url), 'utf8');
  const others = `${fixture('canal')}${fixture('debezium')}`.split('\n').map((line) => line || null);
  await broker.send(topic, others);
  await change(1, 1);
  expect(await engine.start({ once: true })).toBe('stopped');

  expect(await noPassRan()).toBe(true);
  await inStep();
  expect(await broker.committed(topic)).toEqual([others.length + 1]);
  expect(seen).toMatchObject([{ table: 'stock', kind: 'update', before: [['id', '1']], after: [['id', '1']] }]);
});

test('a TRUNCATE empties the cache without a hold', async ({ world }) => {
  const { topic, start, inStep } = await mirrored(world, { rows: 300 });
  await start();
  await world.query('TRUNCATE stock');
  await broker.send(topic, [{ op: 't', source: { db: world.database, table: 'stock' } }]);
  await inStep();
});

test('messages that expired unread are made up for', async ({ world }) => {
  const { topic, start, inStep, change } = await mirrored(world);
  await (await start()).stop();
  await change(1, 1);
  await broker.admin.deleteRecords({ topics: [{ name: topic, partitions: [{ partition: 0, offset: 1n }] }] });
  await start();
  await inStep();
});

test('two mappings that name one group both get every message', async ({ world }) => {
  const topic = await broker.createTopic(2);
  for (const table of ['a', 'b']) await createStock(world, table, 2);
  const { start, inStep } = await openMirror(world, {
    a: mirrorOf('a', syncOf(topic)),
    b: mirrorOf('b', syncOf(topic)),
  });
  await Promise.all([start('a'), start('b')]);
  await world.query('UPDATE a SET stock = 0; UPDATE b SET stock = 0');
  await broker.send(
    topic,
    ['a', 'b'].flatMap((table) => [1, 2].map((id) => message(world, id, table))),
    (index) => index % 2,
  );
  await Promise.all([inStep('a'), inStep('b')]);
});

test("a group that another workspace's mapping is using is refused", async ({ world, makeWorld }) => {
  const { topic, start } = await mirrored(world);
  await start();
  const engine = (await mirrored(await makeWorld(), { settings: { topic, group: topic } })).engine();
  expect(await engine.start()).toBe('failed');
  expect(engine.status.reason).toMatch(/in use by another mapping/);
});

test.for(['plain', 'scram-sha-512'])(
  'it logs in over TLS with %s, and never prints the password',
  async (mechanism, { world }) => {
    const sasl = { mechanism, username: broker.username, password: `\${KAFKA_PASSWORD}` };
    const { inStep } = await mirrored(world, {
      settings: { brokers: [broker.secureAddress], tls: { ca: broker.ca }, sasl },
    });

    const refused = await world.keyrow(['run', '--once'], { KAFKA_PASSWORD: 'not-the-password' });
    expect([refused.status, refused.stderr]).toEqual([2, expect.stringContaining('wrong SASL user name or password')]);
    expect(refused.stdout + refused.stderr).not.toContain('not-the-password');

    expect((await world.keyrow(['run', '--once'], { KAFKA_PASSWORD: broker.password })).status).toBe(0);
    await inStep();
  },
);

test.for([
  ['an unknown topic', () => ({ topic: 'no-such-topic' }), /has no topic "no-such-topic"/],
  ['an unknown authority', () => ({ brokers: [broker.secureAddress], tls: true }), /Name its CA file in tls.ca/],
])('%s stops the start, with the reason', async ([, settings, reason], { world }) => {
  const engine = (await mirrored(world, { settings: settings() })).engine();
  expect(await engine.start()).toBe('failed');
  expect(engine.status.reason).toMatch(reason);
});

test('it carries on when the broker comes back from a crash', async ({ world }) => {
  const { start, inStep, change } = await mirrored(world);
  const engine = await start();
  await broker.server.kill();
  await engine.reaches('retrying');
  await broker.server.restart();
  await change(1, 1);
  await inStep();
});
