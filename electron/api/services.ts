import { once } from '../../shared/once.ts';
import { ActivityStream } from '../features/activity/live.ts';
import { createProfiler } from '../features/activity/profiler.ts';
import { CommandHistory } from '../features/console/history.ts';
import { ConsoleRunner } from '../features/console/run.ts';
import { Uploads } from '../features/keys/bulk/import.ts';
import { createListings } from '../features/keys/listing/listing.ts';
import { cachedCoverage } from '../features/overview/coverage/coverage.ts';
import { FirstComparison } from '../features/overview/first-comparison.ts';
import { MetricsSampler } from '../features/overview/metrics.ts';
import { createSurvey } from '../features/overview/survey.ts';
import { createSuggester } from '../features/suggest/suggestions.ts';
import { Engines } from '../features/sync/engines.ts';
import { listenOnThread } from '../features/watch/listening/thread.ts';
import { Watches } from '../features/watch/watches.ts';
import { createSources } from '../pipeline/changes/sources.ts';
import { Comparisons } from '../pipeline/compare/comparisons.ts';
import { UnsavedMappings } from '../workspace/unsaved-mappings.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { PreviewedPlans } from './previewed-plans.ts';

export type Services = ReturnType<typeof createServices>;

/**
 * The composition root: makes everything that lives as long as a workspace, and gives each part what it needs.
 * Making them connects to nothing and starts nothing. They close with the workspace, the last made first.
 */
export function createServices(workspace: Workspace) {
  const { redis } = workspace;
  const sources = createSources(workspace);
  const listen = listenOnThread(workspace);
  const unsaved = new UnsavedMappings(workspace);
  const comparisons: Comparisons = new Comparisons(unsaved.workspace, (...record) => watches.causeOf(...record));
  const watches = new Watches({ workspace, listen }, comparisons);
  const activity = new ActivityStream(sources);
  const metrics = new MetricsSampler(redis);
  const suggest = createSuggester(workspace);
  const consoleRunner = new ConsoleRunner(redis);
  const consoleHistory = new CommandHistory(workspace.host.dataFolder, redis.label);
  workspace.onClose(() => consoleRunner.client.close());
  workspace.onClose(() => consoleHistory.saved());
  return {
    ...{ workspace, redis, sources, listen, comparisons, watches, activity, metrics, suggest },
    ...{ consoleRunner, consoleHistory },
    plans: new PreviewedPlans(),
    listings: createListings(sources),
    uploads: new Uploads(),
    profiler: createProfiler(workspace, activity),
    survey: createSurvey(workspace, () => metrics.disturb()),
    coverage: cachedCoverage(workspace, suggest),
    firstComparison: new FirstComparison(workspace, unsaved, comparisons, suggest),
    /** Made on first use, since it reads each engine's saved state. */
    engines: once(() => new Engines(sources)),
  };
}
