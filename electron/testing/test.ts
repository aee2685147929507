import { test as base } from 'vitest';
import { World, type WorldOptions } from './world.ts';

export const test = base.extend<{ makeWorld: (options?: WorldOptions) => Promise<World>; world: World }>({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
  makeWorld: async ({}, use) => {
    const worlds = [];
    await use(async (options) => {
      worlds.push(await World.create(options));
      return worlds.at(-1);
    });
    await Promise.all(worlds.map((world) => world.close()));
  },
  world: async ({ makeWorld }, use) => use(await makeWorld()),
});
