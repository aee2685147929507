import { Changed } from '../../../shared/changed.ts';
import { type Cause, DRIFT_STATUSES, type RecordRef } from '../../../shared/findings.ts';
import { inTurn } from '../../../shared/in-turn.ts';
import type { MappingSettings } from '../../../shared/settings/mapping.ts';
import type { Explanation, WatchState } from '../../../shared/watch.ts';
import type { Comparison } from '../../pipeline/compare/comparison.ts';
import { type Comparisons, comparedSettingsOf } from '../../pipeline/compare/comparisons.ts';
import { bindMapping } from '../../workspace/mappings.ts';
import { StaleRecords } from './stale-records.ts';
import { Watch, type WatchContext } from './watch.ts';

const isOn = ({ status: { phase } }: Watch) => phase === 'starting' || phase === 'live';

/** The window's watches, the latest of each mapping. They keep its comparison up to date, and give it its causes. */
export class Watches {
  readonly changed = new Changed();
  readonly #context: WatchContext;
  readonly #comparisons: Comparisons;
  readonly #watched = new Map<string, { watch: Watch; stale: StaleRecords; settings: MappingSettings }>();
  readonly #turn = inTurn();

  constructor(context: WatchContext, comparisons: Comparisons) {
    const { workspace } = context;
    this.#context = context;
    this.#comparisons = comparisons;
    workspace.onClose(workspace.onSettingsChange(() => this.#dropOutdated()));
    workspace.onClose(() =>
      this.#turn(async () => {
        for (const { watch } of this.#watched.values()) watch.stop();
      }),
    );
  }

  get states(): Record<string, WatchState> {
    return Object.fromEntries([...this.#watched].map(([name, { watch }]) => [name, watch.state]));
  }

  /** Resolves once it is live, or has ended. */
  async start(name: string): Promise<void> {
    const made = await this.#turn(async () => {
      const last = this.#watched.get(name);
      if (last && isOn(last.watch)) return undefined;
      const bound = await bindMapping(this.#context.workspace, name);
      const stale = last?.stale ?? new StaleRecords();
      stale.unexplained.clear();
      const watch = new Watch(this.#context, bound, stale, {
        changed: () => this.changed.notify(),
        surveyed: () => this.#catchUp(name, stale),
        compared: (comparisons) => this.#comparisons.update(name, comparisons),
      });
      this.#watched.set(name, { watch, stale, settings: bound.mapping.settings });
      this.changed.notify();
      return watch;
    });
    await made?.start();
  }

  stop(name: string): Promise<void> {
    return this.#turn(async () => this.#watched.get(name)?.watch.stop());
  }

  explain(name: string, ref: RecordRef): Explanation {
    return this.#watched.get(name)?.watch.explain(ref) ?? { staleBefore: false, timeline: [] };
  }

  causeOf(name: string, comparison: Comparison): Cause | undefined {
    return this.#watched.get(name)?.stale.causeOf(comparison);
  }

  /** A comparison may be older than the watch, so whatever either of them found stale is compared again. */
  #catchUp(name: string, stale: StaleRecords): void {
    const listed = this.#comparisons.found(name)?.results.list({ statuses: [...DRIFT_STATUSES] }) ?? [];
    const unconfirmed = listed.filter((ref) => !stale.get(ref)).map(({ key, member }) => ({ key, member }));
    void this.#comparisons.recheck(name, [...unconfirmed, ...Array.from(stale, ({ ref }) => ref)]);
  }

  #dropOutdated(): void {
    for (const [name, { watch, settings }] of this.#watched) {
      const now = this.#context.workspace.settings.mappings[name];
      if (now && comparedSettingsOf(now) === comparedSettingsOf(settings)) continue;
      watch.stop();
      this.#watched.delete(name);
      this.changed.notify();
    }
  }
}
