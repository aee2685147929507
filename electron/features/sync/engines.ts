import { Changed } from '../../../shared/changed.ts';
import type { EngineStatus } from '../../../shared/engines.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import type { Sources } from '../../pipeline/changes/sources.ts';
import { Engine } from './engine.ts';
import { hasEngine } from './saved-state.ts';

/** A workspace's engines. Editing or removing a mapping stops its engine: new settings deserve a new look. */
export class Engines {
  readonly changed = new Changed();
  readonly #sources: Sources;
  readonly #engines = new Map<string, Engine>();
  readonly #stopping = new Set<Promise<unknown>>();

  constructor(sources: Sources) {
    const { workspace } = sources;
    this.#sources = sources;
    this.#follow();
    const unsubscribe = workspace.onSettingsChange(() => this.#follow());
    workspace.onClose(async () => {
      unsubscribe();
      await Promise.all([...this.#stopping, ...this.all.map((engine) => engine.stop())]);
    });
  }

  get all(): Engine[] {
    return Object.keys(this.#sources.workspace.settings.mappings).flatMap((name) => this.#engines.get(name) ?? []);
  }

  get states(): Record<string, EngineStatus> {
    return Object.fromEntries(this.all.map((engine) => [engine.name, engine.status]));
  }

  find(name: string): Engine | undefined {
    return this.#engines.get(name);
  }

  named(name: string): Engine {
    const engine = this.find(name);
    if (!engine) throw new KeyrowError('invalid', msg('sync.noSuchEngine', { name }));
    return engine;
  }

  #follow(): void {
    const mappings = new Map(Object.entries(this.#sources.workspace.settings.mappings));
    for (const [name, engine] of this.#engines) {
      if (mappings.get(name) === engine.settings) continue;
      this.#engines.delete(name);
      const stopping: Promise<unknown> = engine.stop().then(() => this.#stopping.delete(stopping));
      this.#stopping.add(stopping);
    }
    for (const [name, settings] of mappings) {
      if (!hasEngine(settings) || this.#engines.has(name)) continue;
      const engine = new Engine(this.#sources, name, settings, () => this.changed.notify());
      this.#engines.set(name, engine);
      // Only for show: whatever is wrong with the saved state is reported when the engine starts.
      engine.readSaved().then(
        () => this.changed.notify(),
        () => {},
      );
    }
    this.changed.notify();
  }
}
