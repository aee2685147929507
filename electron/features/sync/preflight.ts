import { utf8 } from '../../../shared/bytes.ts';
import type { Check } from '../../../shared/engines.ts';
import { hasCode, KeyrowError, messageOf } from '../../../shared/errors.ts';
import { syncMisfit } from '../../../shared/settings/feed.ts';
import { assertWritable } from '../../pipeline/repair/rules.ts';
import { isWritableReplica } from '../../stores/sql/server-facts.ts';
import { cascadesFrom } from '../../stores/sql/side-effects.ts';
import { type BoundMapping, settingsOf } from '../../workspace/mappings.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { checkDrain } from './counters/drain-checks.ts';
import { checkStranded } from './counters/stranded.ts';
import { feedNamed } from './feeds.ts';
import { runIdsOf, SENTINEL_PREFIX } from './redis-mark.ts';
import { bindEngine } from './run-setup.ts';
import { type EngineSettings, hasEngine } from './saved-state.ts';

const judged = (
  title: string,
  problem: Omit<Check, 'title' | 'status'> | false,
  status: Check['status'] = 'failed',
): Check => (problem ? { title, status, ...problem } : { title, status: 'passed' });

function checkReadOnly({ redis, sql }: Workspace, { truth }: EngineSettings): Check {
  const why = truth === 'redis' ? ' The engine keeps one key there, under keyrow:, to notice a flush.' : '';
  const detail = redis.readOnly
    ? `Redis is read-only here.${why}`
    : truth === 'redis' && sql?.readOnly && 'MySQL is read-only here.';
  return judged('The workspace allows writing', !!detail && { detail });
}

async function checkRestarts({ redis }: Workspace, { truth }: EngineSettings): Promise<Check> {
  const [sentinel] = await redis.batch([['GET', utf8(`${SENTINEL_PREFIX}:0`)]]);
  if (sentinel instanceof KeyrowError) {
    const problem = {
      detail: `The engine keeps keys under keyrow:. ${sentinel.message}`,
      fix: 'ACL SETUSER <user> ~keyrow:*',
    };
    return judged('A flush of Redis can be noticed', problem);
  }
  const detail = 'This Redis user may not run INFO, so a restart from an older snapshot would go unnoticed.';
  const isBlind = (await runIdsOf(redis)).length === 0;
  const problem = isBlind && { detail, fix: 'ACL SETUSER <user> +info' };
  return judged('A restart or flush of Redis can be noticed', problem, truth === 'redis' ? 'failed' : 'warning');
}

async function checkRows({ table }: BoundMapping, { sync }: EngineSettings): Promise<Check[]> {
  const deletes = 'deletes' in sync && sync.deletes;
  const grants = await table.sql.server.missingGrants(table.info, { deletes: Boolean(deletes), state: true });
  const problem = grants.length > 0 && { detail: 'The MySQL account lacks a right.', fix: grants.join('\n') };
  const checks = [judged(`MySQL allows saving to ${table.info.name} and keeping a checkpoint`, problem)];
  const children = deletes === true ? [...new Set((await cascadesFrom(table)).map((cascade) => cascade.table))] : [];
  if (children.length > 0) {
    const detail = `A delete that would cascade to ${children.join(' or ')} is parked, not made.`;
    checks.push(judged('Deletes stay in their table', { detail, fix: 'deletes: cascade' }, 'warning'));
  }
  return checks;
}

function checkPrimary({ onReplica }: BoundMapping, { coverage }: EngineSettings): Check {
  const detail =
    'The SQL server is a replica, which may lag, so stale keys are evicted and nothing is rewritten from it.';
  return judged('MySQL is a primary', onReplica && { detail }, coverage === 'full' ? 'failed' : 'warning');
}

async function checkNoReplica({ table, onReplica }: BoundMapping, isForced: boolean): Promise<Check[]> {
  if (!onReplica || !(await isWritableReplica(table.sql))) return [];
  const detail = 'The SQL server is a replica, so its primary would not get what the engine saves.';
  const fix = 'Connect to the primary. For two primaries that copy each other, use keyrow run --force.';
  const title = 'MySQL is a primary';
  return [isForced ? judged(title, { detail }, 'warning') : judged(title, { detail, fix, needsReplicaConsent: true })];
}

interface PreflightContext {
  /** Only an engine that is starting may write for its checks. */
  mayProbe: boolean;
  allowsReplica: boolean;
}

/** Everything that an engine with these settings needs. Only a lost connection rejects. */
async function preflight(
  workspace: Workspace,
  name: string,
  settings: EngineSettings,
  { mayProbe, allowsReplica }: PreflightContext,
): Promise<Check[]> {
  const checks: Check[] = [];
  const attempt = (title: string, work: () => Promise<Check[]>) =>
    work().then(
      (found) => checks.push(...found),
      (error) => {
        if (hasCode(error, 'connection')) throw error;
        checks.push(judged(title, { detail: messageOf(error) }));
      },
    );

  const fits = 'The mapping fits its table and can be written';
  await attempt(fits, async () => {
    const misfit = syncMisfit(settings);
    if (misfit) throw new KeyrowError('invalid', `${misfit}.`);
    const bound = await bindEngine(workspace, name, settings);
    await assertWritable(workspace, bound, settings.truth === 'sql' ? 'redis' : 'sql');
    const writable = checkReadOnly(workspace, settings);
    checks.push(judged(fits, false), writable);
    if (writable.status === 'failed') return [];

    checks.push(await checkRestarts(workspace, settings));
    if (settings.truth === 'sql') checks.push(checkPrimary(bound, settings));
    else {
      checks.push(...(await checkNoReplica(bound, allowsReplica)));
      await attempt('MySQL allows saving', () => checkRows(bound, settings));
    }
    if (settings.counters === 'drain') {
      await attempt('Counters can be drained', async () => [
        ...(await checkDrain(bound)),
        ...(await checkStranded(workspace, settings)),
      ]);
    }
    const { sync } = settings;
    await attempt(`The ${sync.feed} feed can be read`, () =>
      feedNamed(sync.feed).check({ workspace, bound, settings: sync }, { mayProbe }),
    );
    return [];
  });
  return checks;
}

/** The checks of a saved mapping's engine; none if it has no engine. */
export async function checkEngine(workspace: Workspace, name: string, allowsReplica = false): Promise<Check[]> {
  const settings = settingsOf(workspace, name);
  return hasEngine(settings) ? preflight(workspace, name, settings, { mayProbe: false, allowsReplica }) : [];
}

export async function assertReady(
  workspace: Workspace,
  name: string,
  settings: EngineSettings,
  allowsReplica: boolean,
): Promise<void> {
  const checks = await preflight(workspace, name, settings, { mayProbe: true, allowsReplica });
  for (const { status, detail } of checks) if (status === 'warning') workspace.host.log(`${name}: ${detail}`);
  const failed = checks.filter(({ status }) => status === 'failed');
  const lines = failed.map(({ title, detail = `Not met: ${title}.`, fix }) => (fix ? `${detail} Fix: ${fix}` : detail));
  if (lines.length > 0) throw new KeyrowError('refused', lines.join('\n'));
}
