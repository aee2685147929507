import { test as base, describe } from 'vitest';
import type { Api } from '../../shared/api/transport.ts';
import { Backend } from '../api/backend.ts';
import { openWorkspace } from '../workspace/open.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { connectApi } from './api.ts';
import { backends } from './services.ts';
import { World, type WorldOptions } from './world.ts';

interface Fixtures {
  /** Of every world in the test, unless its options say otherwise. */
  dialect: WorldOptions['dialect'];
  makeWorld(options?: WorldOptions): Promise<World>;
  world: World;
  /** Writes a workspace file as `world.writeConfig` does, and opens it. */
  open(mappings?: object, settings?: object): Promise<Workspace>;
  backend: Backend;
  /** A window's client of `backend`. */
  api: Api;
  /** As `open`, but in `backend`, so that `api` works on it. */
  openInBackend(mappings?: object, settings?: object): Promise<Workspace>;
}

let suiteDialect: WorldOptions['dialect'] = 'mysql';

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern.
  dialect: ({}, use) => use(suiteDialect),
  makeWorld: async ({ dialect }, use) => {
    const worlds = [];
    await use(async (options) => {
      worlds.push(await World.create({ dialect, ...options }));
      return worlds.at(-1);
    });
    await Promise.all(worlds.map((world) => world.close()));
  },
  world: async ({ makeWorld }, use) => use(await makeWorld()),
  open: ({ world }, use) =>
    use(async (mappings, settings) => {
      const workspace = await openWorkspace(await world.writeConfig(mappings, settings), { host: world.host });
      world.onClose(() => workspace.close());
      return workspace;
    }),
  backend: async ({ world }, use) => {
    const backend = new Backend(world.host);
    backends.add(backend);
    await use(backend);
    backends.delete(backend);
    await backend.session.close();
  },
  api: async ({ backend }, use) => {
    const { api, close } = connectApi(backend);
    await use(api);
    close();
  },
  openInBackend: ({ world, backend }, use) =>
    use(async (mappings, settings) => backend.session.open(await world.writeConfig(mappings, settings))),
});

/** The same fixtures, on PostgreSQL. */
export const postgresTest = test.extend({ dialect: 'postgres' });

/** Runs other files' tests again on PostgreSQL, leaving out those made by `onlyOnMysql`. Give it an `import.meta.glob`. */
export function repeatOnPostgres(files: Record<string, () => Promise<unknown>>) {
  suiteDialect = 'postgres';
  for (const [name, load] of Object.entries(files)) describe(name, () => load());
}

/** Makes a test of what only MySQL has, such as a type or its log. */
export const onlyOnMysql = (make: typeof test) => (suiteDialect === 'mysql' ? make : make.skip);
