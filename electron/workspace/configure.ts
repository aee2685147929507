import { existsSync } from 'node:fs';
import { stringify } from 'yaml';
import type { ConnectionForm, ServerForm } from '../../shared/connection-form.ts';
import { KeyrowError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/message.ts';
import { blockOf, type ConnectionSettings } from '../../shared/settings/connection.ts';
import type { Side } from '../../shared/settings/mapping.ts';
import { connectStores, connectTo } from './connect.ts';
import { writeAtomically } from './disk.ts';
import { parseWorkspaceFile, readWorkspaceFile, type WorkspaceFile } from './file.ts';
import { changedOutside, replaceFile, sameSettings, withSettings } from './file-edit.ts';
import { formOf } from './form-read.ts';
import { settingsOf, shortest } from './form-write.ts';
import { OpenWorkspace } from './open.ts';
import { savedPaths } from './places.ts';
import type { OpenOptions } from './questions.ts';
import { SINGLE_NODE } from './targets.ts';
import { productOf } from './watched.ts';

type Secrets = Map<string, string>;

const withTyped = (options: OpenOptions, secrets: Secrets): OpenOptions => ({
  ...options,
  answers: { ...Object.fromEntries(secrets), ...options.answers },
  vouched: [...secrets.keys()],
});

/** Agreeing to stay on one node of a cluster becomes part of what is saved. */
const asAnswered = (form: ConnectionForm, { answers }: OpenOptions): ConnectionForm =>
  answers?.[SINGLE_NODE] === undefined ? form : { ...form, redis: { ...form.redis, mode: 'node' } };

function topLevelOf(form: ConnectionForm, secrets: Secrets, old?: WorkspaceFile['settings']) {
  return {
    name: form.name || undefined,
    color: form.color,
    rateLimit: form.rateLimit,
    redis: settingsOf('redis', form.redis, secrets, old?.redis),
    sql: form.sql && settingsOf('sql', form.sql, secrets, old?.sql),
  };
}

/** The text of a new workspace file. The secrets that it names are added to `secrets`. */
export const newFileText = (form: ConnectionForm, secrets: Secrets): string =>
  stringify({ version: 1, ...topLevelOf(form, secrets), mappings: {} }, { lineWidth: 0 });

/** Connects first, so that settings which do not work are never saved. */
async function connectThenSave(file: WorkspaceFile, options: OpenOptions, save: () => Promise<void>) {
  const stores = await connectStores(file.settings, { path: file.path }, options);
  await save().catch(async (error) => {
    await stores.close();
    throw error;
  });
  return new OpenWorkspace(file, stores, options);
}

export async function createWorkspace(chosen: string | undefined, form: ConnectionForm, options: OpenOptions) {
  const name = form.name || (chosen ? '' : form.sql?.database || form.redis.host || 'Redis');
  const candidates = savedPaths(options.host, name);
  let path = chosen ?? candidates.next().value;
  while (!chosen && existsSync(path)) path = candidates.next().value;
  const checkFree = () => {
    if (existsSync(path)) throw new KeyrowError('invalid', msg('workspace.existsAlready', { path }));
  };
  checkFree();
  const secrets: Secrets = new Map();
  const file = parseWorkspaceFile(path, newFileText({ ...asAnswered(form, options), name }, secrets));
  return connectThenSave(file, withTyped(options, secrets), async () => {
    checkFree();
    await writeAtomically(path, file.text);
  });
}

export async function updateConnections(
  path: string,
  form: ConnectionForm,
  basedOn: ConnectionForm,
  options: OpenOptions,
) {
  const file = await readWorkspaceFile(path);
  if (!sameSettings(formOf(file.settings), basedOn)) throw changedOutside(path);
  const secrets: Secrets = new Map();
  const edited = withSettings(file, {
    ...file.settings,
    ...topLevelOf(asAnswered(form, options), secrets, file.settings),
  });
  return connectThenSave(edited, withTyped(options, secrets), () => replaceFile(file, edited));
}

export async function setReadOnly({ path, settings }: OpenWorkspace, readOnly: boolean, options: OpenOptions) {
  const file = await readWorkspaceFile(path);
  if (!sameSettings(file.settings, settings)) throw changedOutside(path);
  const switched = (store: ConnectionSettings) => shortest({ ...blockOf(store), readOnly: readOnly || undefined });
  const { redis, sql } = settings;
  const edited = withSettings(file, { ...settings, redis: switched(redis), sql: sql && switched(sql) });
  return connectThenSave(edited, options, () => replaceFile(file, edited));
}

/** Saves no password. `path` is the workspace that the form belongs to, or will. */
export async function testServer(side: Side, form: ServerForm, path: string | undefined, options: OpenOptions) {
  const old = path && existsSync(path) ? (await readWorkspaceFile(path)).settings[side] : undefined;
  const secrets: Secrets = new Map();
  const settings = settingsOf(side, form, secrets, old);
  const origin = { path: path ?? savedPaths(options.host, '').next().value };
  const { store } = await connectTo[side](settings, origin, withTyped(options, secrets));
  await store.close();
  return 'mode' in store && store.mode === 'cluster' ? `${productOf(store)} Cluster` : productOf(store);
}
