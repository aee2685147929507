import { expect } from 'vitest';
import { useCluster } from '../../testing/cluster.ts';
import { gather } from '../../testing/streams.ts';
import { test } from '../../testing/test.ts';

test('the console, recipes, Overview and Activity cover a whole cluster', async ({ world, api, openInBackend }) => {
  const cluster = await useCluster(world);
  await openInBackend();
  const run = async (text, mode = 'separate', node) => {
    const events = await Array.fromAsync(await api.console.run({ text, mode, node }));
    const exchanges = events.flatMap((event) => event.exchanges ?? []);
    return { ...events.at(-1), replies: exchanges.map(({ reply }) => reply), nodes: exchanges.map(({ node }) => node) };
  };
  await api.activity.startProfile({ seconds: 300 });

  const spread = await run('SET a 1\nSET b 2\nSET c 3\nGET a', 'pipeline');
  expect(spread).toMatchObject({ replies: ['OK', 'OK', 'OK', '"1"'], roundTrips: 3 });
  expect((await api.console.state()).nodes.toSorted()).toEqual(spread.nodes.slice(0, 3).toSorted());
  expect(await run('DBSIZE', 'separate', spread.nodes[2])).toMatchObject({ nodes: [spread.nodes[2]] });
  for (const key of ['a', 'b', 'c']) {
    expect((await run(`SET {${key}}x 1\nINCR {${key}}x`, 'transaction')).replies.at(-1)).toBe('1) OK\n2) (integer) 2');
    expect((await run(`WATCH ${key}\nMULTI\nSTRLEN ${key}\nEXEC`)).replies.at(-1)).toBe('1) (integer) 1');
    await run(`SETNX {${key}}lock 1\nEXPIRE {${key}}lock 600`);
  }
  const profile = gather(world, (options) => api.activity.profile(undefined, options));
  await expect.poll(() => profile.events.at(-1)?.races.map(({ kind }) => kind)).toEqual(Array(3).fill('setThenExpire'));

  const moving = await cluster.startMoving('a');
  await moving.move('a');
  expect((await run('GET a')).replies).toEqual(['"1"']);
  await moving.finish();
  expect((await run('GET a\nGET b', 'pipeline')).replies).toEqual(['"1"', '"2"']);

  const survey = gather(world, (options) => api.overview.survey(undefined, options));
  await expect.poll(() => survey.events.at(-1)).toMatchObject({ phase: 'done', seen: 9, total: 9 });

  expect((await api.recipes.run({ recipe: 'stamped', step: 'insert', values: {} })).outcome).toBe('done');
  expect((await api.recipes.run({ recipe: 'visits', step: 'visit', values: {} })).outcome).toBe('done');

  const shard = gather(world, (options) => api.activity.subscribe({ channel: 'c', kind: 'shard' }, options));
  await expect.poll(() => api.activity.publish({ channel: 'c', text: 'hi', shard: true })).toBe(1);
  await expect.poll(() => shard.events.flatMap(({ entries }) => entries)).toMatchObject([{ text: 'hi' }]);
});
