import { EventEmitter } from 'node:events';
import { resolve } from 'node:path';
import { KeyrowError, messageOf } from '../../shared/errors.ts';
import { inTurn } from '../../shared/in-turn.ts';
import { type Message, msg } from '../../shared/messages/message.ts';
import type { ConnectionSettings } from '../../shared/settings/connection.ts';
import type { KafkaSettings } from '../../shared/settings/kafka.ts';
import type { MappingSettings } from '../../shared/settings/mapping.ts';
import type { WorkspaceSettings } from '../../shared/settings/workspace.ts';
import { connectStores, type Stores } from './connect.ts';
import { NO_FILE } from './connection-reader.ts';
import { readWorkspaceFile, type WorkspaceFile } from './file.ts';
import { changedOutside, replaceFile, sameSettings, withSettings } from './file-edit.ts';
import type { SettingPath } from './file-problems.ts';
import type { Host } from './host.ts';
import { type KafkaAccess, readKafkaAccess } from './kafka-access.ts';
import { nodeHost } from './node-host.ts';
import { Pace } from './pace.ts';
import { workspacePath } from './places.ts';
import type { OpenOptions } from './questions.ts';
import type { Workspace, WorkspaceEvents } from './workspace.ts';

type Mappings = WorkspaceSettings['mappings'];

export class OpenWorkspace implements Workspace {
  readonly path: string;
  readonly host: Host;
  readonly redis: Stores['redis'];
  readonly sql: Stores['sql'];
  readonly notes: Stores['notes'];
  readonly targets: Stores['targets'];
  readonly events = new EventEmitter<WorkspaceEvents>().setMaxListeners(0);
  readonly pace = new Pace(() => this.settings.rateLimit);
  readonly bindings: Workspace['bindings'] = new WeakMap();
  settings: WorkspaceSettings;
  locate: (setting: SettingPath) => Message;
  kafkaAccess: (settings: KafkaSettings, given?: Partial<OpenOptions>) => Promise<KafkaAccess>;
  readonly #listeners = new Set<() => void>();
  readonly #cleanUps: (() => void | Promise<void>)[];
  readonly #turn = inTurn();
  readonly #closing = new AbortController();
  readonly closing = this.#closing.signal;
  #closed: Promise<void> | undefined;

  constructor(file: WorkspaceFile, stores: Stores, { host, trust }: OpenOptions) {
    this.path = file.path;
    this.settings = file.settings;
    this.locate = file.locate;
    this.host = host;
    this.kafkaAccess = (settings, given) => readKafkaAccess(file.path, settings, { host, trust, ...given });
    this.redis = stores.redis;
    this.sql = stores.sql;
    this.notes = stores.notes;
    this.targets = stores.targets;
    this.#cleanUps = [stores.close];
  }

  saveMapping(name: string, settings: MappingSettings, replaces = name): Promise<void> {
    const renamed = replaces === name ? undefined : { from: replaces, to: name };
    const change = (mappings: Mappings): Mappings => {
      if (renamed && Object.hasOwn(mappings, name)) {
        throw new KeyrowError('invalid', msg('workspace.mappingNameTaken', { name }));
      }
      const entries = Object.entries({ ...mappings, [replaces]: settings });
      return Object.fromEntries(entries.map(([old, mapping]) => [old === replaces ? name : old, mapping]));
    };
    return this.#edit(
      (all) => all.mappings[replaces],
      (all) => ({ ...all, mappings: change(all.mappings) }),
      renamed,
    );
  }

  addMappings(added: Mappings): Promise<void> {
    return this.#edit(
      (all) => Object.keys(added).map((name) => all.mappings[name]),
      (all) => {
        const name = Object.keys(added).find((each) => Object.hasOwn(all.mappings, each));
        if (name !== undefined) throw new KeyrowError('invalid', msg('workspace.mappingNameTaken', { name }));
        return { ...all, mappings: { ...all.mappings, ...added } };
      },
    );
  }

  removeMapping(name: string): Promise<void> {
    return this.#edit(
      (all) => all.mappings[name],
      ({ mappings: { [name]: _removed, ...mappings }, ...all }) => ({ ...all, mappings }),
    );
  }

  setColor(color: WorkspaceSettings['color']): Promise<void> {
    return this.#edit(
      () => undefined,
      (all) => ({ ...all, color }),
    );
  }

  differsFromFile(): Promise<boolean> {
    return this.#turn(() =>
      readWorkspaceFile(this.path).then(
        (file) => !sameSettings(file.settings, this.settings),
        () => true,
      ),
    );
  }

  onSettingsChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  onClose(cleanUp: () => void | Promise<void>): void {
    this.#cleanUps.push(cleanUp);
  }

  close(): Promise<void> {
    this.#closing.abort();
    this.#closed ??= this.#turn(async () => {}).then(async () => {
      for (let cleanUp = this.#cleanUps.pop(); cleanUp; cleanUp = this.#cleanUps.pop()) {
        try {
          await cleanUp();
        } catch (error) {
          this.host.log(`While closing ${this.path}: ${messageOf(error)}`);
        }
      }
    });
    return this.#closed;
  }

  /** Edits made outside stay in the file, and take effect on a reload. One to the same `part` stops this edit. */
  #edit(
    part: (settings: WorkspaceSettings) => unknown,
    change: (settings: WorkspaceSettings) => WorkspaceSettings,
    renamed?: { from: string; to: string },
  ): Promise<void> {
    return this.#turn(async () => {
      const file = await readWorkspaceFile(this.path);
      if (!sameSettings(part(file.settings), part(this.settings))) throw changedOutside(this.path);
      const settings = change(this.settings);
      const edited = withSettings(file, change(file.settings), renamed);
      await replaceFile(file, edited);
      this.settings = settings;
      this.locate = edited.locate;
      for (const listener of this.#listeners) listener();
    });
  }
}

/** Reads the file and connects. It starts nothing and writes to neither store. May reject with an `Unanswered`. */
export async function openWorkspace(path: string, options: OpenOptions): Promise<OpenWorkspace> {
  const file = await readWorkspaceFile(workspacePath(path));
  return new OpenWorkspace(file, await connectStores(file.settings, file, options), options);
}

/** Stores for settings that the user typed, such as `--redis URL`: nobody needs to be asked whether to trust them. */
export const openStores = (
  settings: { redis: ConnectionSettings; sql?: ConnectionSettings },
  host = nodeHost(),
): Promise<Stores> => connectStores(settings, { path: resolve(NO_FILE) }, { host, trust: true });
