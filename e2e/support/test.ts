import { test as base, expect } from '@playwright/test';
import type { Redis } from 'ioredis';
import type { RunningCommand } from '../../electron/testing/command.ts';
import { built } from '../../electron/testing/shared-by-run.ts';
import { World, type WorldOptions } from '../../electron/testing/world.ts';

export { expect };

interface Fixtures {
  worldOptions: WorldOptions;
  world: World;
  /** Starts the built app, by default `keyrow web`, and takes the page to it. */
  launch(args?: string[], env?: Record<string, string>): Promise<RunningCommand>;
  /** Writes a workspace file as `world.writeConfig` does, and launches the app on it. */
  openWorkspace(mappings?: object, settings?: object): Promise<RunningCommand>;
  /**
   * An emptied Redis, and a way to take the page to an app that has it open without a database. Both serve many tests,
   * which saves starting them, so leave their settings as you found them.
   */
  shared: { redis: Redis; open(): Promise<unknown> };
}

async function startApp(world: World, args: string[], env = {}) {
  await built('renderer');
  const command = await world.startKeyrow(args, env);
  const [url] = await command.printed(/http:\S+(?=\s)/);
  return { command, url };
}

export const test = base.extend<Fixtures, { sharedApp: { redis: Redis; url: string } }>({
  page: async ({ page }, use) => {
    const uncaught = [];
    page.on('pageerror', (error) => uncaught.push(error.stack || error.message));
    await use(page);
    expect(uncaught, 'errors that the page did not catch').toEqual([]);
  },

  sharedApp: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const world = await World.create();
      const { url } = await startApp(world, ['web', '--config', await world.writeConfig({}, { sql: undefined })]);
      await use({ redis: world.redis, url });
      await world.close();
    },
    { scope: 'worker' },
  ],

  shared: async ({ sharedApp: { redis, url }, page }, use) => {
    await redis.flushall();
    await use({ redis, open: () => page.goto(url) });
  },

  worldOptions: [{}, { option: true }],

  world: async ({ worldOptions }, use) => {
    const world = await World.create(worldOptions);
    await use(world);
    await world.close();
  },

  launch: ({ world, page }, use) =>
    use(async (args = ['web'], env = {}) => {
      const { command, url } = await startApp(world, args, env);
      await page.goto(url);
      return command;
    }),

  openWorkspace: ({ world, launch }, use) =>
    use(async (mappings, settings) => launch(['web', '--config', await world.writeConfig(mappings, settings)])),
});
