import { expect } from 'vitest';
import { LAB_SCENARIOS } from '../../../shared/profile.ts';
import { test } from '../../testing/test.ts';
import { runLab } from './race-lab.ts';

test.for(LAB_SCENARIOS)(
  'only the unguarded way to %s goes wrong, and no key is left',
  async (scenario, { world, open }) => {
    const results = await Array.fromAsync(runLab((await open()).redis, { scenario, workers: 8, operations: 200 }));
    expect(results.filter(({ wrong }) => wrong > 0).map(({ strategy }) => strategy)).toEqual(['unguarded']);
    const trips = Object.fromEntries(results.map(({ strategy, roundTrips }) => [strategy, roundTrips]));
    expect(trips).toMatchObject({ unguarded: 400, lua: 200, atomic: 200 });
    expect(trips.lock).toBeGreaterThanOrEqual(800);
    expect(await world.redis.dbsize()).toBe(0);
  },
);

test("the lab is refused on any server but the demo's", async ({ api, openInBackend }) => {
  await openInBackend();
  await expect(api.activity.raceLab({ scenario: 'pop', workers: 2, operations: 10 })).rejects.toThrow(
    /only on the demo/,
  );
});
