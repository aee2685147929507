import { test as base, expect } from '@playwright/test';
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
}

export const test = base.extend<Fixtures>({
  worldOptions: [{}, { option: true }],

  world: async ({ worldOptions }, use) => {
    const world = await World.create(worldOptions);
    await use(world);
    await world.close();
  },

  launch: async ({ world, page }, use) => {
    const uncaught = [];
    page.on('pageerror', (error) => uncaught.push(error.stack || error.message));
    await use(async (args = ['web'], env = {}) => {
      await built('renderer');
      const command = await world.startKeyrow(args, env);
      const [url] = await command.printed(/http:\S+(?=\s)/);
      await page.goto(url);
      return command;
    });
    expect(uncaught, 'errors that the page did not catch').toEqual([]);
  },

  openWorkspace: ({ world, launch }, use) =>
    use(async (mappings, settings) => launch(['web', '--config', await world.writeConfig(mappings, settings)])),
});
