import { randomBytes } from 'node:crypto';
import { type FileHandle, mkdir, open } from 'node:fs/promises';
import { hostname } from 'node:os';
import { itemAt } from '../../../shared/batches.ts';
import type { RunSummary } from '../../../shared/changes.ts';
import { KeyrowError, messageOf, wordingOf } from '../../../shared/errors.ts';
import { inTurn } from '../../../shared/in-turn.ts';
import { msg, stringifyWithIds } from '../../../shared/messages/message.ts';
import type { Mapping } from '../../model/mapping/mapping.ts';
import { writeAtomically } from '../../workspace/disk.ts';
import type { Host } from '../../workspace/host.ts';
import type { Change } from './change.ts';
import { changePacker } from './packed-change.ts';
import { actionOf, recordIn } from './reversal.ts';
import {
  encodeLine,
  HISTORY_FORMAT,
  headerPath,
  historyFolder,
  type JournalLine,
  journalPath,
  type RecordedMapping,
  type RunHeader,
} from './run-format.ts';
import { openRuns, pruneRuns, removeRun } from './runs.ts';

const PRIVATE_FILE = 0o600;

const writeHeader = (host: Host, header: RunHeader): Promise<void> =>
  writeAtomically(headerPath(host, header.id), stringifyWithIds(header), PRIVATE_FILE);

/** The feed's settings are left out, since they can hold a password. */
function recorded({
  name,
  settings: { sync: _, ...settings },
  table,
  relatedTables,
  zone,
  identity,
}: Mapping): RecordedMapping {
  return { name, settings, table, relatedTables, serverZone: zone.name, encodings: identity.encodings };
}

const withoutBasis = (change: Change): Change => (recordIn(change) ? change : { ...change, basis: undefined });

function historyError(host: Host, cause: unknown): KeyrowError {
  const problem = msg('repair.cannotWriteHistory', { host: historyFolder(host), reason: wordingOf(cause) });
  return new KeyrowError('refused', msg('repair.makesNoChange', { problem }), { cause });
}

/** Records one run. A change is on disk before it is made, so a crash at any point leaves it undoable. */
export class Journal {
  readonly #host: Host;
  readonly #header: RunHeader;
  readonly #file: FileHandle;
  readonly #counts: RunSummary['counts'] = {};
  readonly #inTurn = inTurn();
  /** The last one that is on disk. */
  #mapping: Mapping | undefined;
  #uncertain = 0;
  #batches = 0;
  /** The length of the whole lines. */
  #size = 0;
  #isTorn = false;

  private constructor(host: Host, header: RunHeader, file: FileHandle) {
    this.#host = host;
    this.#header = header;
    this.#file = file;
  }

  static async start(
    host: Host,
    run: Omit<RunHeader, 'format' | 'id' | 'startedAt' | 'writer' | 'tally'>,
  ): Promise<Journal> {
    const startedAt = Date.now();
    const time = new Date(startedAt).toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
    const id = `${time}-${randomBytes(3).toString('hex')}`;
    const header = { format: HISTORY_FORMAT, id, startedAt, writer: { machine: hostname(), pid: process.pid }, ...run };
    openRuns.add(id);
    try {
      await mkdir(historyFolder(host), { recursive: true, mode: 0o700 });
      await pruneRuns(host);
      await writeHeader(host, header);
      return new Journal(host, header, await open(journalPath(host, id), 'ax', PRIVATE_FILE));
    } catch (cause) {
      openRuns.delete(id);
      throw historyError(host, cause);
    }
  }

  /** Resolves once `changes` are on disk, to a function that is told the positions of those that were then made. */
  async intend(changes: Change[]): Promise<(made: number[]) => Promise<void>> {
    const batch = this.#batches++;
    const mapping = changes.map(recordIn).find(Boolean)?.mapping;
    const lines: JournalLine[] = [{ batch, intent: changes.map(withoutBasis).map(changePacker()) }];
    if (mapping && mapping !== this.#mapping) lines.unshift({ mapping: recorded(mapping) });
    await this.#append(lines, { flush: true });
    this.#mapping = mapping;
    this.#uncertain += changes.length;
    return async (made) => {
      await this.#append([{ batch, made }], { flush: false });
      this.#uncertain -= changes.length;
      for (const position of made) {
        const action = actionOf(itemAt(changes, position));
        this.#counts[action] = (this.#counts[action] ?? 0) + 1;
      }
    };
  }

  /** Resolves to the run's id, or to null if it changed nothing and so leaves no trace. */
  async finish({ cutShort = false } = {}): Promise<string | null> {
    const { id } = this.#header;
    const isEmpty = this.#uncertain === 0 && Object.keys(this.#counts).length === 0;
    try {
      // Without the tally, readers count the journal instead, so a full disk here loses nothing.
      if (!isEmpty) await this.#writeTally(cutShort).catch((error) => this.#host.log(messageOf(error)));
      await this.#file.close();
      if (isEmpty) await removeRun(this.#host, id);
    } finally {
      openRuns.delete(id);
    }
    return isEmpty ? null : id;
  }

  /** The journal is on disk first, so that the header never counts more than a power cut would leave. */
  async #writeTally(cutShort: boolean): Promise<void> {
    await this.#append([], { flush: true });
    const tally = { counts: this.#counts, uncertain: this.#uncertain, bytes: this.#size, cutShort };
    await writeHeader(this.#host, { ...this.#header, tally });
  }

  /** One at a time, since a long line takes several writes. What a full disk left of a line goes before the next. */
  #append(lines: JournalLine[], { flush }: { flush: boolean }): Promise<void> {
    return this.#inTurn(async () => {
      try {
        const bytes = Buffer.concat(lines.flatMap(encodeLine));
        if (this.#isTorn) await this.#file.truncate(this.#size);
        this.#isTorn = true;
        await this.#file.appendFile(bytes);
        if (flush) await this.#file.datasync();
        this.#isTorn = false;
        this.#size += bytes.length;
      } catch (cause) {
        throw historyError(this.#host, cause);
      }
    });
  }
}
