import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { openIn } from '../../../testing/engines.ts';
import { postgresTest as test } from '../../../testing/test.ts';
import { bindMapping, compileMapping } from '../../../workspace/mappings.ts';
import { FollowedMapping } from '../followed-mapping.ts';
import { readMessage } from './messages.ts';

const fixture = (name) => readFileSync(new URL(`./fixtures/${name}`, import.meta.url), 'utf8');
const events = fixture('debezium-postgres.jsonl')
  .split('\n')
  .flatMap((line) => readMessage(Buffer.from(line), 0) ?? []);

test("the real connector's values are the table's cells or uncertain, and its changes name their records", async ({
  world,
}) => {
  await world.query(fixture('changes-postgres.sql'));
  const workspace = await openIn(world, {
    kinds: { table: 'kinds', key: 'k:{huge}' },
    products: { table: 'products', key: '{id}' },
  });
  const { table } = await bindMapping(workspace, 'kinds');
  const [[row]] = await Array.fromAsync(table.pages());
  const uncertain = ['free', 'flag', 'endless', 'span', 'tags', 'doc'];
  expect(table.columns.map((column) => [column.name, events[0].rows[0].after.cell(column)])).toEqual(
    table.columns.map(({ name }, at) => [name, uncertain.includes(name) ? undefined : row[at]]),
  );

  const followed = await FollowedMapping.open(workspace.sql, (await bindMapping(workspace, 'products')).mapping);
  const story = events.flatMap((event) => {
    const { refs = [], missed, truncated } = followed.effectOfEvent(event);
    return [...refs.map(({ key }) => key), truncated ? 'truncated' : missed].filter(Boolean);
  });
  expect(story).toEqual(['1', '2', '1', '2', '9007199254740993', '1', 'truncated']);
});

test("PostgreSQL's messages name a key only from columns that the server logged", async ({ world }) => {
  await world.query('CREATE SCHEMA sales; CREATE TABLE sales.users (id int PRIMARY KEY, name text NOT NULL UNIQUE)');
  const { sql } = await openIn(world, {});
  const source = { connector: 'postgresql', db: world.database, schema: 'sales', table: 'users' };
  const effect = async (key, op, before, after) => {
    const mapping = await compileMapping(sql, 'users', { table: 'sales.users', key });
    const event = readMessage(Buffer.from(JSON.stringify({ source, op, before, after })), 0);
    const { refs, missed } = (await FollowedMapping.open(sql, mapping)).effectOfEvent(event);
    return missed ? 'a pass' : refs.map((ref) => ref.key);
  };
  const user = (name) => ({ id: 1, name });

  expect(await effect('user:{id}', 'u', null, user('ann'))).toEqual(['user:1']);
  expect(await effect('user:{id}', 'd', user(''), null)).toEqual(['user:1']);
  expect(await effect('user:{name}', 'c', null, user('ann'))).toEqual(['user:ann']);
  expect(await effect('user:{name}', 'u', user('ann'), user('bo'))).toEqual(['user:ann', 'user:bo']);
  expect(await effect('user:{name}', 'u', null, user('bo'))).toBe('a pass');
  expect(await effect('user:{name}', 'd', user('default'), null)).toBe('a pass');
  expect(await effect('user:{name}', 'u', user('ann'), user('__debezium_unavailable_value'))).toBe('a pass');
});
