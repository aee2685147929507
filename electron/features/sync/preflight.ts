import { utf8 } from '../../../shared/bytes.ts';
import type { Check } from '../../../shared/engines.ts';
import { hasCode, KeyrowError, wordingOf } from '../../../shared/errors.ts';
import { joined, listed, type Message, msg, sentence } from '../../../shared/messages/message.ts';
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
  title: Message,
  problem: Omit<Check, 'title' | 'status'> | false,
  status: Check['status'] = 'failed',
): Check => (problem ? { title, status, ...problem } : { title, status: 'passed' });

function checkReadOnly({ redis, sql }: Workspace, { truth }: EngineSettings): Check {
  const detail = redis.readOnly
    ? truth === 'redis'
      ? msg('sync.stateNeedsWritableRedis')
      : msg('sync.redisReadOnly')
    : truth === 'redis' && sql?.readOnly && msg('sync.databaseReadOnly');
  return judged(msg('sync.workspaceAllowsWriting'), !!detail && { detail });
}

async function checkRestarts({ redis }: Workspace, { truth }: EngineSettings): Promise<Check> {
  const [sentinel] = await redis.batch([['GET', utf8(`${SENTINEL_PREFIX}:0`)]]);
  if (sentinel instanceof KeyrowError) {
    const problem = {
      detail: msg('sync.engineKeepsKeysUnder', { message: sentinel.wording }),
      fix: 'ACL SETUSER <user> ~keyrow:*',
    };
    return judged(msg('sync.flushDetectable'), problem);
  }
  const detail = msg('sync.redisUserMayNotRun');
  const isBlind = (await runIdsOf(redis)).length === 0;
  const problem = isBlind && { detail, fix: 'ACL SETUSER <user> +info' };
  return judged(msg('sync.restartDetectable'), problem, truth === 'redis' ? 'failed' : 'warning');
}

async function checkRows({ table }: BoundMapping, { sync }: EngineSettings): Promise<Check[]> {
  const deletes = 'deletes' in sync && sync.deletes;
  const grants = await table.sql.server.missingGrants(table.info, { deletes: Boolean(deletes), state: true });
  const problem = grants.length > 0 && {
    detail: msg('sync.accountLacksRight'),
    fix: grants.join('\n'),
  };
  const checks = [judged(msg('sync.allowsSavingAndCheckpoint', { info: table.info.name }), problem)];
  const children = deletes === true ? [...new Set((await cascadesFrom(table)).map((cascade) => cascade.table))] : [];
  if (children.length > 0) {
    const detail = msg('sync.deleteCascadeParked', { children: listed(children, 'or') });
    checks.push(judged(msg('sync.deletesDoNotCascade'), { detail, fix: 'deletes: cascade' }, 'warning'));
  }
  return checks;
}

function checkPrimary({ onReplica }: BoundMapping, { coverage }: EngineSettings): Check {
  const detail = msg('sync.sqlServerReplica');
  return judged(msg('doctor.isPrimary'), onReplica && { detail }, coverage === 'full' ? 'failed' : 'warning');
}

async function checkNoReplica({ table, onReplica }: BoundMapping, isForced: boolean): Promise<Check[]> {
  if (!onReplica || !(await isWritableReplica(table.sql))) return [];
  const detail = msg('sync.writesToReplica');
  const fix = msg('sync.connectToPrimary');
  const title = msg('doctor.isPrimary');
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
  const attempt = (title: Message, work: () => Promise<Check[]>) =>
    work().then(
      (found) => checks.push(...found),
      (error) => {
        if (hasCode(error, 'connection')) throw error;
        checks.push(judged(title, { detail: wordingOf(error) }));
      },
    );

  const fits = msg('sync.mappingWritable');
  await attempt(fits, async () => {
    const misfit = syncMisfit(settings);
    if (misfit) throw new KeyrowError('invalid', sentence(misfit));
    const bound = await bindEngine(workspace, name, settings);
    await assertWritable(workspace, bound, settings.truth === 'sql' ? 'redis' : 'sql');
    const writable = checkReadOnly(workspace, settings);
    checks.push(judged(fits, false), writable);
    if (writable.status === 'failed') return [];

    checks.push(await checkRestarts(workspace, settings));
    if (settings.truth === 'sql') checks.push(checkPrimary(bound, settings));
    else {
      checks.push(...(await checkNoReplica(bound, allowsReplica)));
      await attempt(msg('sync.allowsSaving'), () => checkRows(bound, settings));
    }
    if (settings.counters === 'drain') {
      await attempt(msg('sync.countersCanBeDrained'), async () => [
        ...(await checkDrain(bound)),
        ...(await checkStranded(workspace, settings)),
      ]);
    }
    const { sync } = settings;
    await attempt(msg('sync.feedReadable', { feed: sync.feed }), () =>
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
  const lines = failed.map(({ title, detail = msg('sync.notMet', { title }), fix }) =>
    fix ? msg('sync.fix', { detail, fix }) : detail,
  );
  if (lines.length > 0) throw new KeyrowError('refused', joined(lines, '\n'));
}
