import { type Message, msg } from '../../../shared/messages/message.ts';
import { type BoundMapping, bindSettings, storesOf } from '../../workspace/mappings.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { DrainDestination } from './counters/drain.ts';
import type { Destination, Inspection } from './destination.ts';
import type { Feed, FeedContext } from './feed.ts';
import { feedNamed } from './feeds.ts';
import type { RedisUncertainty } from './holds.ts';
import type { PassSource } from './pass.ts';
import { continuityOf } from './redis-mark.ts';
import { type Checkpoint, type EngineSettings, SavedState } from './saved-state.ts';
import { redisDestination } from './to-redis.ts';
import { SqlDestination } from './to-sql.ts';

/** An engine's parts, and what its checkpoint is worth now. Working this out writes nothing. */
export interface RunSetup {
  workspace: Workspace;
  bound: BoundMapping;
  settings: EngineSettings;
  feed: Feed;
  context: FeedContext<Feed['name']>;
  state: SavedState;
  destination: Destination;
  /** Present if the feed may resume from it. */
  checkpoint: Checkpoint | undefined;
  /** Why the run starts with a full pass, if it does. */
  passReason: Message | undefined;
  doubt: RedisUncertainty | undefined;
  /** With `inDoubt`, it includes the removals that the feed knows of. */
  passSource(inDoubt: boolean): PassSource;
}

const REASONS = {
  firstPass: msg('sync.firstPass'),
  copied: msg('sync.firstDrain'),
  restarted: msg('sync.afterRedisRestart'),
  flushed: msg('sync.redisWasFlushed'),
};

export const bindEngine = (workspace: Workspace, name: string, settings: EngineSettings): Promise<BoundMapping> =>
  bindSettings(storesOf(workspace), name, settings);

export async function setUpRun(workspace: Workspace, bound: BoundMapping, settings: EngineSettings): Promise<RunSetup> {
  const feed = feedNamed(settings.sync.feed);
  const context = { workspace, bound, settings: settings.sync };
  const state = new SavedState(workspace, settings);
  const saved = await state.load();
  const digests = state.digests(bound.mapping);
  const continuity = saved && (await continuityOf(workspace.redis, saved.redis));
  const reset = continuity === 'restarted' || continuity === 'flushed' ? continuity : undefined;
  const copied = settings.counters === 'drain' && saved?.drains === false ? 'copied' : undefined;
  const unknown = copied ?? reset ?? (saved?.mapping === digests.mapping ? undefined : 'firstPass');
  const isNewSource = saved?.source !== digests.source;
  const resumes = !unknown && !isNewSource && !saved?.passDue;

  const destination: Destination =
    settings.truth === 'sql'
      ? redisDestination(bound)
      : settings.counters === 'drain'
        ? new DrainDestination(bound, state)
        : await SqlDestination.open(workspace.host, bound, settings, state, unknown);

  async function* removals(): AsyncGenerator<Inspection> {
    for await (const refs of feed.removals?.(context) ?? []) {
      if (destination.inspectRemovals) yield* destination.inspectRemovals(refs);
    }
  }

  return {
    workspace,
    bound,
    settings,
    feed,
    context,
    state,
    destination,
    checkpoint: resumes ? saved : undefined,
    passReason: resumes && !destination.wantsPass ? undefined : unknown ? REASONS[unknown] : msg('sync.catchingUp'),
    doubt: settings.truth === 'redis' ? unknown : undefined,
    passSource: (inDoubt) => ({ destination, removals: inDoubt ? removals : undefined }),
  };
}
