import { existsSync } from 'node:fs';
import { readdir, readFile, rm, stat } from 'node:fs/promises';
import { hostname } from 'node:os';
import { DateTime } from 'luxon';
import type { Page } from '../../../shared/api/common.ts';
import { type ChangeView, type RunSummary, totalOf } from '../../../shared/changes.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { listed, msg, parseWithIds } from '../../../shared/messages/message.ts';
import { codeOf } from '../../stores/net/failures.ts';
import type { Host } from '../../workspace/host.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { viewOf } from './change.ts';
import { JournalReader } from './journal-reader.ts';
import { HISTORY_FORMAT, headerPath, headerSchema, historyFolder, journalPath, type RunHeader } from './run-format.ts';

const RUN_FILE = /^(\d{8}-\d{6}-[\da-f]{6})\.jsonl?$/;
const KEPT_DAYS = { manual: 90, engine: 7 };
const KEPT_RUNS = 200;
const NO_HEADER = msg('repair.unreadableHeader');

type RecordedRun = Omit<RunSummary, 'status' | 'takenBack' | 'undoneBy'> & Pick<RunHeader, 'neverMade'>;

/**
 * Says of each run, given newest first, how much of it is taken back. An undo counts for the changes that it made, less
 * those that were taken back in turn, so any chain of undoing and redoing adds up.
 */
function withUndoStatus(runs: RecordedRun[]): RunSummary[] {
  const undosOf = new Map<string | undefined, RecordedRun[]>();
  for (const run of runs) if (run.undoes) undosOf.set(run.undoes, [...(undosOf.get(run.undoes) ?? []), run]);
  const netOf = (run: RecordedRun): number => totalOf(run.counts) - takenBackOf(run.id);
  const takenBackOf = (id: string): number => (undosOf.get(id) ?? []).reduce((sum, undo) => sum + netOf(undo), 0);

  return runs.map(({ neverMade: _, ...run }) => {
    const undos = undosOf.get(run.id) ?? [];
    // To a later undo, what the first took back also looks never made.
    const made = totalOf(run.counts) + run.uncertain - (undos.at(-1)?.neverMade ?? 0);
    const takenBack = Math.max(0, takenBackOf(run.id));
    if (takenBack === 0) {
      const wasUndone = undos.some((undo) => totalOf(undo.counts) > 0);
      return { ...run, takenBack, status: wasUndone ? 'inEffectAgain' : 'inEffect' };
    }
    const undoneBy = undos.find((undo) => netOf(undo) > 0)?.id;
    return { ...run, takenBack, status: takenBack < made ? 'partlyUndone' : 'undone', undoneBy };
  });
}

/** The runs that this process is recording. */
export const openRuns = new Set<string>();

/** Newest first. */
async function runIds(host: Host): Promise<string[]> {
  if (!existsSync(historyFolder(host))) return [];
  const names = await readdir(historyFolder(host));
  return [...new Set(names.flatMap((name) => RUN_FILE.exec(name)?.[1] ?? []))].sort().reverse();
}

async function readHeader(host: Host, id: string): Promise<RunHeader | 'newer' | 'damaged'> {
  try {
    const header = parseWithIds(await readFile(headerPath(host, id), 'utf8'));
    return header.format > HISTORY_FORMAT ? 'newer' : { ...headerSchema.parse(header), id };
  } catch {
    return 'damaged';
  }
}

/** A host's name has no case, and this machine has several names. */
const canonical = (server: string): string =>
  server.replace(/[^@/]+(?=:\d+\/)/, (name) =>
    /^(127\.0\.0\.1|\[::1\])$/.test(name) ? 'localhost' : name.toLowerCase().replace(/\.$/, ''),
  );

const isOn = (workspace: Workspace, { targets }: RunHeader): boolean =>
  targets.every(({ side, server }) => canonical(workspace[side]?.label ?? '') === canonical(server));

export async function removeRun(host: Host, id: string): Promise<void> {
  await rm(journalPath(host, id), { force: true });
  await rm(headerPath(host, id), { force: true });
}

/** Removes runs that are both old and not among the latest 200. Engines' runs are counted apart, and grow old sooner. */
export async function pruneRuns(host: Host): Promise<void> {
  const ids = await runIds(host);
  const met = { manual: 0, engine: 0 };
  for (const id of ids.length > KEPT_RUNS ? ids : []) {
    const header = await readHeader(host, id);
    const kind = typeof header === 'object' && header.byEngine ? 'engine' : 'manual';
    const oldestDay = DateTime.utc().minus({ days: KEPT_DAYS[kind] }).toFormat('yyyyMMdd');
    if (++met[kind] > KEPT_RUNS && id < oldestDay) await removeRun(host, id);
  }
}

/** A run that was made on this workspace's servers. */
export async function findRun(workspace: Workspace, id: string): Promise<RunHeader> {
  if (!(await runIds(workspace.host)).includes(id)) {
    throw new KeyrowError('invalid', msg('repair.noSuchRun', { id }));
  }
  const header = await readHeader(workspace.host, id);
  if (header === 'damaged') throw new KeyrowError('invalid', NO_HEADER);
  if (header === 'newer') {
    throw new KeyrowError('invalid', msg('repair.runTooNew', { id }));
  }
  if (!isOn(workspace, header)) {
    const servers = listed(
      header.targets.map((target) => target.server),
      'and',
    );
    throw new KeyrowError('refused', msg('repair.runMade', { id, servers }));
  }
  return header;
}

function isRunning({ id, writer, tally }: RunHeader): boolean {
  if (tally || writer?.machine !== hostname()) return false;
  if (writer.pid === process.pid) return openRuns.has(id);
  try {
    return process.kill(writer.pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** Whether the journal shows no sign of a change since its header was written. Undo reads it all the same. */
async function looksIntact(host: Host, { id, tally }: RunHeader): Promise<boolean> {
  const [header, journal] = await Promise.all(
    [headerPath(host, id), journalPath(host, id)].map((path) => stat(path).catch(() => undefined)),
  );
  return !!header && !!journal && journal.mtimeMs <= header.mtimeMs && journal.size === (tally?.bytes ?? journal.size);
}

/** What a run made, and how many of those changes can be read. Most runs are answered from their header. */
async function contentsOf(host: Host, header: RunHeader) {
  const { tally } = header;
  if (tally && (await looksIntact(host, header))) {
    return { ...tally, readable: totalOf(tally.counts) + tally.uncertain, damage: undefined };
  }
  const reader = new JournalReader(host, header);
  for await (const _ of reader.batches());
  return { ...(tally ?? reader.tally), readable: reader.readable, damage: reader.damage };
}

async function summarize(host: Host, header: RunHeader) {
  const { id, startedAt, title, targets, planned, byEngine, undoes, neverMade, tally } = header;
  const { counts, uncertain, damage } = await contentsOf(host, header);
  const isCutShort = !tally || tally.cutShort || uncertain > 0;
  const progress: RunSummary['progress'] = isRunning(header) ? 'running' : isCutShort ? 'cutShort' : 'complete';
  return { id, startedAt, title, targets, counts, uncertain, progress, planned, byEngine, damage, undoes, neverMade };
}

const unreadableRun = (id: string) => ({
  id,
  startedAt: DateTime.fromFormat(id.slice(0, 15), 'yyyyMMdd-HHmmss', { zone: 'utc' }).toMillis() || 0,
  title: msg('repair.unreadableRun'),
  targets: [],
  counts: {},
  uncertain: 0,
  progress: 'complete' as const,
  damage: NO_HEADER,
});

/** The runs made on this workspace's servers, and those too damaged to tell, newest first. */
export async function listRuns(workspace: Workspace): Promise<RunSummary[]> {
  const { host } = workspace;
  const runs: Parameters<typeof withUndoStatus>[0] = [];
  for (const id of await runIds(host)) {
    const header = await readHeader(host, id);
    if (typeof header === 'object' && isOn(workspace, header)) runs.push(await summarize(host, header));
    // A run that changed nothing removes its files as it ends, which may be just now.
    else if (header === 'damaged' && [headerPath(host, id), journalPath(host, id)].some(existsSync)) {
      runs.push(unreadableRun(id));
    }
  }
  return withUndoStatus(runs.sort((a, b) => b.startedAt - a.startedAt));
}

export async function changesPage(
  workspace: Workspace,
  id: string,
  { offset, limit }: { offset: number; limit: number },
): Promise<Page<ChangeView>> {
  const header = await findRun(workspace, id);
  const { readable } = await contentsOf(workspace.host, header);
  const rows: ChangeView[] = [];
  let passed = 0;
  for await (const { changes } of new JournalReader(workspace.host, header).batches()) {
    const wanted = changes.slice(Math.max(0, offset - passed)).slice(0, limit - rows.length);
    if (rows.push(...wanted.map(viewOf)) === limit) break;
    passed += changes.length;
  }
  return { total: readable, rows };
}
