import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import type { FoundServer, Project } from '../../../shared/api/project.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { distinct, type Message, msg } from '../../../shared/messages/message.ts';
import { diskFailure, isFolder, resolvePath } from '../../workspace/disk.ts';
import { workspacePath } from '../../workspace/places.ts';
import { readCompose } from './compose.ts';
import type { Described, Reading } from './described.ts';
import { readEnvFiles } from './env.ts';
import { isProperties, type Kind, kindOf } from './files.ts';
import { formOf } from './form.ts';
import { readSpring } from './spring.ts';
import { SPRING_FOLDERS } from './spring-settings.ts';

const MAX_SUBFOLDERS = 100;
const NOT_MODULES = /^(\.(?!devcontainer$|docker$).*|node_modules|vendor|target|build|dist|config)$/;

const pathsIn = async (folder: string): Promise<string[]> =>
  (await readdir(folder).catch(() => [])).sort().map((name) => join(folder, name));

/** The file that was chosen may have any name. Of YAML, that then counts as both kinds. */
const chosenKinds = (path: string): Kind[] => {
  const kind = kindOf(path);
  if (kind) return [kind];
  return /\.ya?ml$/i.test(path) ? ['spring', 'compose'] : [isProperties(path) ? 'spring' : 'env'];
};

async function readFolder(folder: string, wanted: { application: boolean; compose: boolean }, reading: Reading) {
  const files = async (kind: Kind, places = ['.']) =>
    (await Promise.all(places.map((place) => pathsIn(join(folder, place)))))
      .flat()
      .filter((path) => (path === reading.chosen ? chosenKinds(path).includes(kind) : kindOf(path) === kind))
      .filter((path) => !isFolder(path));
  const composeFiles = wanted.compose ? await files('compose') : [];
  const envFiles = wanted.application || composeFiles.length > 0 ? await files('env') : [];
  const { servers, env } = await readEnvFiles(envFiles, reading);
  const springFiles = wanted.application ? await files('spring', SPRING_FOLDERS) : [];
  return {
    application: wanted.application ? [...(await readSpring(springFiles, env, reading)), ...servers] : [],
    compose: await readCompose(composeFiles, env, reading),
  };
}

/** A module's folder, for a file in one of the places where Spring looks. */
const folderOf = (file: string): string =>
  chosenKinds(file).includes('spring')
    ? dirname(file).replace(/([/\\]src[/\\]main[/\\]resources)?([/\\]config)?$/, '')
    : dirname(file);

const hasAddress = ({ fields }: Described) => [fields.url, fields.host, fields.port, fields.socket].some(Boolean);

const isIn = ({ fields, tls }: Described, file?: string) =>
  file !== undefined && [...Object.values(fields), ...tls].some((setting) => setting?.path === file);

/** The file that was chosen comes first, then what a plain start uses. A login without an address yields to Compose. */
const likelihood = (server: Described, chosen?: string): number =>
  4 * Number(isIn(server, chosen)) + 2 * Number(server.isDefault) + Number(hasAddress(server));

/** Reads a project's settings: those in its folder or, where that has none, in the folders just below. Runs nothing. */
export async function readProject(typed: string): Promise<Project> {
  const path = resolvePath(typed);
  const chosen = isFolder(path) ? undefined : path;
  if (!existsSync(path)) throw diskFailure('read', path, { code: 'ENOENT' });
  const root = chosen ? folderOf(chosen) : path;
  await readdir(root).catch((error) => Promise.reject(diskFailure('read', root, error)));
  const problems: Message[] = [];
  const reading: Reading = {
    root,
    chosen,
    show: (file) => relative(root, file),
    report: (problem) => void problems.push(problem),
    async attempt(step) {
      try {
        return await step();
      } catch (error) {
        if (!(error instanceof KeyrowError)) throw error;
        problems.push(error.wording);
        return undefined;
      }
    },
  };

  const { application, compose } = await readFolder(root, { application: true, compose: true }, reading);
  const composed = [compose];
  const wanted = { application: !application.some(hasAddress), compose: compose.services.length === 0 };
  if (wanted.application || wanted.compose) {
    const below = (await pathsIn(root)).filter((each) => !NOT_MODULES.test(basename(each)) && isFolder(each));
    for (const folder of below.slice(0, MAX_SUBFOLDERS)) {
      const module = await readFolder(folder, wanted, reading);
      application.push(...module.application);
      composed.push(module.compose);
    }
  }

  const services = composed.flatMap((each) => each.services);
  const described = [...application, ...composed.flatMap((each) => each.servers)];
  const servers = new Map<string, FoundServer>();
  for (const server of described.sort((a, b) => likelihood(b, chosen) - likelihood(a, chosen))) {
    const found = await reading.attempt(() => formOf(server, services, reading));
    if (!found) continue;
    const identity = JSON.stringify([found.side, found.form]);
    const isFirst = ![...servers.values()].some(({ side }) => side === found.side);
    // Another environment's server, which may be production's, is never filled in unasked.
    const isChosen = isFirst && (server.isDefault || isIn(server, chosen));
    if (!servers.has(identity)) servers.set(identity, { ...found, isChosen });
  }
  if (servers.size === 0 && problems.length === 0) problems.push(msg('project.nothingFound'));
  const workspace = workspacePath(root);
  return {
    folder: root,
    name: basename(root),
    workspace: existsSync(workspace) ? workspace : undefined,
    servers: [...servers.values()],
    problems: distinct(problems),
  };
}
