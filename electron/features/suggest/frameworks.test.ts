import { readdirSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { compare } from '../../testing/records.ts';
import { storesOf } from '../../testing/stores.ts';
import { test } from '../../testing/test.ts';
import { searchMappings } from './search.ts';

const folder = new URL('fixtures/', import.meta.url);
const names = readdirSync(folder).flatMap((file) => /(.*)\.json$/.exec(file)?.[1] ?? []);

/** No setting says which rows belong on a numbered page, so these keys are missed, and the result says why. */
const PAGED = {
  'django-school-pages': { missed: [':1:students:page:8', ':1:students:page:9'], notCompared: 'results[]' },
  'spring-hr-page': { missed: ['deptStaff::24:1'], notCompared: 'content[]' },
};

test.for(names)(
  'exactly the stale keys are found, whether suggested before or after the drift: %s',
  async (name, { world, open }) => {
    const { sql, redis, stale } = JSON.parse(readFileSync(new URL(`${name}.json`, folder), 'utf8'));
    for (const statement of sql) await world.query(statement);
    for (const [command, ...words] of redis)
      await world.redis.call(command, ...words.map((word) => Buffer.from(word, 'base64')));
    const stores = await storesOf(world);
    const suggested = async () => {
      const { proposals } = await searchMappings(stores);
      return open(Object.fromEntries(proposals.map(({ settings }, at) => [`m${at}`, settings])));
    };
    async function resultOf(workspace) {
      const results = await Promise.all(
        Object.keys(workspace.settings.mappings).map((name) => compare(workspace, { name })),
      );
      const keys = results.flatMap(({ findings }) =>
        findings.map(({ label, status }) => (status === 'unreadable' ? status : label)),
      );
      return { keys: keys.sort(), notCompared: results.flatMap(({ notCompared }) => notCompared) };
    }

    const early = await suggested();
    expect((await resultOf(early)).keys).toEqual([]);
    for (const statement of stale.sql) await world.query(statement);
    const { missed = [], notCompared = [] } = PAGED[name] ?? {};
    const expected = {
      keys: stale.keys.filter((key) => !missed.includes(key)).sort(),
      notCompared: expect.arrayContaining([notCompared].flat()),
    };
    expect(await resultOf(early)).toEqual(expected);
    expect(await resultOf(await suggested())).toEqual(expected);
  },
);
