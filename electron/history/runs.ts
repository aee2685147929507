import { existsSync } from 'node:fs';
import { open, readdir, readFile, rm } from 'node:fs/promises';
import type { Page } from '../../shared/api/common.ts';
import { itemAt } from '../../shared/batches.ts';
import { type ChangeView, type RunSummary, totalOf } from '../../shared/changes.ts';
import { KeyrowError } from '../../shared/errors.ts';
import { Mapping } from '../mapping/mapping.ts';
import type { Host } from '../workspace/host.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Change } from './change.ts';
import { changeUnpacker } from './packed-change.ts';
import { actionOf } from './record-change.ts';
import {
  HISTORY_FORMAT,
  headerPath,
  historyFolder,
  type JournalLine,
  journalPath,
  type RunHeader,
} from './run-format.ts';

const RUN_FILE = /^(\d{8}-\d{6}-[\da-f]{6})\.json$/;
const KEPT_DAYS = 90;
const KEPT_RUNS = 200;

/** Newest first. */
async function runIds(host: Host): Promise<string[]> {
  if (!existsSync(historyFolder(host))) return [];
  const names = await readdir(historyFolder(host));
  return names
    .flatMap((name) => RUN_FILE.exec(name)?.[1] ?? [])
    .sort()
    .reverse();
}

const readHeader = async (host: Host, id: string): Promise<RunHeader> =>
  JSON.parse(await readFile(headerPath(host, id), 'utf8'));

const isOn = (workspace: Workspace, { targets }: RunHeader): boolean =>
  targets.every(({ side, server }) => workspace[side]?.label === server);

export async function removeRun(host: Host, id: string): Promise<void> {
  await rm(journalPath(host, id), { force: true });
  await rm(headerPath(host, id), { force: true });
}

/** Removes runs that are both older than 90 days and not among the latest 200. */
export async function pruneRuns(host: Host): Promise<void> {
  const oldestDay = new Date(Date.now() - KEPT_DAYS * 86_400_000).toISOString().slice(0, 10).replaceAll('-', '');
  for (const id of (await runIds(host)).slice(KEPT_RUNS)) if (id < oldestDay) await removeRun(host, id);
}

/** A run that was made on this workspace's servers. */
export async function findRun(workspace: Workspace, id: string): Promise<RunHeader> {
  if (!(await runIds(workspace.host)).includes(id)) {
    throw new KeyrowError('invalid', `There is no run "${id}" in History.`);
  }
  const header = await readHeader(workspace.host, id);
  if (header.format > HISTORY_FORMAT) {
    throw new KeyrowError('invalid', `Run ${id} was recorded by a newer Keyrow. Update Keyrow to open it.`);
  }
  if (!isOn(workspace, header)) {
    const servers = header.targets.map((target) => target.server).join(' and ');
    throw new KeyrowError('refused', `Run ${id} was made on ${servers}, which this workspace is not connected to.`);
  }
  return header;
}

/** The changes that a run made, in order, then those that were under way if it broke off. */
export async function* changesOf(host: Host, id: string): AsyncGenerator<{ changes: Change[]; certain: boolean }> {
  if (!existsSync(journalPath(host, id))) return;
  const file = await open(journalPath(host, id));
  const intents = new Map<number, Change[]>();
  let mapping: Mapping | undefined;
  try {
    for await (const text of file.readLines()) {
      const line = parseLine(text);
      if (!line) continue;
      if ('mapping' in line) {
        const { name, settings, table, ...context } = line.mapping;
        mapping = new Mapping(name, settings, table, context);
      } else if ('intent' in line) intents.set(line.batch, line.intent.map(changeUnpacker(mapping)));
      else {
        const intent = intents.get(line.batch) ?? [];
        intents.delete(line.batch);
        yield { changes: line.made.map((position) => itemAt(intent, position)), certain: true };
      }
    }
  } finally {
    await file.close();
  }
  for (const changes of intents.values()) yield { changes, certain: false };
}

/** A crash or a full disk can cut a line short. Nothing was written on the strength of such a line. */
function parseLine(text: string): JournalLine | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

async function countChanges(host: Host, id: string): Promise<NonNullable<RunHeader['tally']>> {
  const counts: RunSummary['counts'] = {};
  let uncertain = 0;
  for await (const { changes, certain } of changesOf(host, id)) {
    if (!certain) uncertain += changes.length;
    else for (const action of changes.map(actionOf)) counts[action] = (counts[action] ?? 0) + 1;
  }
  return { counts, uncertain };
}

/** The runs made on this workspace's servers, newest first. */
export async function listRuns(workspace: Workspace): Promise<RunSummary[]> {
  const { host } = workspace;
  const headers: RunHeader[] = [];
  for (const id of await runIds(host)) {
    const header = await readHeader(host, id);
    if (header.format <= HISTORY_FORMAT && isOn(workspace, header)) headers.push(header);
  }
  headers.sort((a, b) => b.startedAt - a.startedAt);
  const undoneBy = new Map(headers.toReversed().map((header) => [header.undoes, header.id]));
  const runs: RunSummary[] = [];
  for (const { id, startedAt, title, targets, undoes, tally } of headers) {
    const counted = tally ?? (await countChanges(host, id));
    runs.push({ id, startedAt, title, targets, undoes, undoneBy: undoneBy.get(id), ...counted });
  }
  return runs;
}

export async function changesPage(
  workspace: Workspace,
  id: string,
  { offset, limit }: { offset: number; limit: number },
): Promise<Page<ChangeView>> {
  const { counts, uncertain } = (await findRun(workspace, id)).tally ?? (await countChanges(workspace.host, id));
  const rows: ChangeView[] = [];
  let passed = 0;
  for await (const { changes } of changesOf(workspace.host, id)) {
    const wanted = changes.slice(Math.max(0, offset - passed)).slice(0, limit - rows.length);
    if (rows.push(...wanted.map((change) => change.view)) === limit) break;
    passed += changes.length;
  }
  return { total: totalOf(counts) + uncertain, rows };
}
