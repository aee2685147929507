import type { Command } from 'commander';
import { durationMs } from '../../../../shared/duration.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import { StaleRecords } from '../../../features/watch/stale-records.ts';
import { Watch, type WatchContext } from '../../../features/watch/watch.ts';
import type { BoundMapping } from '../../../workspace/mappings.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { addCommand, type CommonOptions, EXIT } from '../command.ts';
import { WatchReport } from '../watch-report.ts';
import { chooseMappings, loadServices, withWorkspace } from '../with-workspace.ts';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

function watchOne(context: WatchContext, bound: BoundMapping, json: boolean, onFailure: () => void) {
  const stale = new StaleRecords();
  const report = new WatchReport(bound.mapping.name, json);
  const watch: Watch = new Watch(context, bound, stale, {
    changed() {
      report.status(watch.status);
      if (watch.status.phase === 'failed') onFailure();
    },
    found: (...found) => report.finding(...found),
  });
  return { watch, stale, report };
}

async function watchAll(workspace: Workspace, names: string[], json: boolean, forMs: number, signal: AbortSignal) {
  let end = () => {};
  const ended = new Promise<void>((resolve) => {
    end = resolve;
  });
  signal.addEventListener('abort', end);
  const services = await loadServices(workspace);
  const all = (await chooseMappings(workspace, names)).map((bound) => watchOne(services, bound, json, end));
  try {
    await Promise.all(all.map(({ watch }) => watch.start()));
    if (all.every(({ watch: { state } }) => state.missing.sql && state.missingFlags)) {
      throw new KeyrowError('refused', 'Neither store can be heard, so there is nothing to watch.');
    }
    if (forMs <= LONGEST_TIMER_MS) setTimeout(end, forMs).unref();
    await ended;
    await Promise.all(all.map(({ watch }) => watch.finish()));
  } finally {
    for (const { watch } of all) watch.stop();
  }
  const error = all.map(({ watch }) => watch.state.error).find(Boolean);
  if (error) throw new KeyrowError('server', error);
  for (const { watch, stale, report } of all) report.summary(watch.state, stale);
  return all.some(({ stale }) => stale.explained.size > 0) ? EXIT.remaining : EXIT.done;
}

export function register(program: Command): void {
  addCommand(program, 'watch [mappings...]', 'listen to both stores and say why records go stale; it only reads')
    .option('--for <duration>', 'how long to listen, such as 60s; until interrupted by default')
    .action((names: string[], options: CommonOptions & { for?: string }) => {
      const forMs = options.for === undefined ? Infinity : durationMs(options.for);
      return withWorkspace(options, (workspace, signal) => watchAll(workspace, names, !!options.json, forMs, signal));
    });
}
