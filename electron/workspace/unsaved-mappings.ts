import type { WorkspaceSettings } from '../../shared/settings/workspace.ts';
import type { RedisStore } from '../stores/redis/store.ts';
import type { Workspace } from './workspace.ts';

export const hasMappings = ({ settings }: Workspace): boolean => Object.keys(settings.mappings).length > 0;

interface Unsaved {
  mappings: WorkspaceSettings['mappings'];
  /** The store that they are read through. */
  redis: RedisStore;
}

/** Lets a workspace that has no mapping be compared by some that are not in its file. */
export class UnsavedMappings {
  /** The workspace, with those mappings for as long as it has none of its own. */
  readonly workspace: Workspace;
  readonly #listeners = new Set<() => void>();
  #unsaved: Unsaved | undefined;

  constructor(saved: Workspace) {
    const onSettingsChange = (listener: () => void) => {
      this.#listeners.add(listener);
      return () => this.#listeners.delete(listener);
    };
    saved.onSettingsChange(() => this.set(hasMappings(saved) ? undefined : this.#unsaved));
    this.workspace = new Proxy(saved, {
      get: (_, name: keyof Workspace) => {
        if (name === 'onSettingsChange') return onSettingsChange;
        if (name === 'settings' && this.#unsaved) return { ...saved.settings, mappings: this.#unsaved.mappings };
        if (name === 'redis' && this.#unsaved) return this.#unsaved.redis;
        const member = saved[name];
        return typeof member === 'function' ? member.bind(saved) : member;
      },
    });
  }

  set(unsaved: Unsaved | undefined): void {
    this.#unsaved = unsaved;
    for (const listener of this.#listeners) listener();
  }
}
