import { type FileHandle, open } from 'node:fs/promises';
import { itemAt } from '../../../shared/batches.ts';
import { type RunSummary, totalOf } from '../../../shared/changes.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import { Mapping } from '../../model/mapping/mapping.ts';
import { parseType } from '../../stores/sql/mysql/column-types.ts';
import type { Host } from '../../workspace/host.ts';
import type { Change } from './change.ts';
import { changeUnpacker } from './packed-change.ts';
import { actionOf } from './reversal.ts';
import { decodeLine, journalPath, type RunHeader } from './run-format.ts';

/** Node's `readLines` reads 1,024 lines ahead, and a line may be megabytes long. */
async function* linesOf(file: FileHandle): AsyncGenerator<string> {
  let rest = '';
  for await (const chunk of file.createReadStream({ encoding: 'utf8' })) {
    const [first, ...others] = (chunk as string).split('\n');
    rest += first;
    for (const next of others) {
      yield rest.trimEnd();
      rest = next;
    }
  }
  if (rest) yield rest;
}

/** Reads a run's journal once, passing over what is damaged. Its other members are final when `batches` has ended. */
export class JournalReader {
  readonly tally: Pick<RunSummary, 'counts' | 'uncertain'> = { counts: {}, uncertain: 0 };
  readonly #path: string;
  readonly #header: RunHeader;
  readonly #intents = new Map<number, Change[]>();
  #mapping: Mapping | undefined;
  #mappingText = '';
  #hasGap = false;

  constructor(host: Host, header: RunHeader) {
    this.#path = journalPath(host, header.id);
    this.#header = header;
  }

  /** The changes that the run made, in order, then those that were under way if it broke off. */
  async *batches(): AsyncGenerator<{ changes: Change[]; certain: boolean }> {
    const { counts } = this.tally;
    for await (const changes of this.#made()) {
      for (const action of changes.map(actionOf)) counts[action] = (counts[action] ?? 0) + 1;
      yield { changes, certain: true };
    }
    for (const changes of this.#intents.values()) {
      this.tally.uncertain += changes.length;
      yield { changes, certain: false };
    }
  }

  get readable(): number {
    return totalOf(this.tally.counts) + this.tally.uncertain;
  }

  /** Says what the journal has lost, if anything. */
  get damage(): Message | undefined {
    const { tally } = this.#header;
    const recorded = tally ? totalOf(tally.counts) + tally.uncertain : 0;
    const damaged = msg('repair.journalDamaged');
    if (recorded > this.readable) {
      return msg('repair.unreadableChanges', {
        damaged,
        recorded: recorded - this.readable,
        otherRecorded: recorded,
      });
    }
    const isWhole = tally ? totalOf(tally.counts) === totalOf(this.tally.counts) : !this.#hasGap;
    return isWhole ? undefined : msg('repair.changesMayBeMissing', { damaged });
  }

  async *#made(): AsyncGenerator<Change[]> {
    const file = await open(this.#path).catch(() => undefined);
    // A crash can cut the last line short. Nothing was written on the strength of that one.
    let wasUnreadable = false;
    try {
      for await (const text of file ? linesOf(file) : []) {
        this.#hasGap ||= wasUnreadable;
        const made = this.#take(text);
        wasUnreadable = !made;
        if (made?.length) yield made;
      }
    } catch {
      this.#hasGap = true;
    } finally {
      await file?.close();
    }
  }

  /** The changes that a line says were made, or undefined if it cannot be read. */
  #take(text: string): Change[] | undefined {
    try {
      const line = decodeLine(text, this.#header.format);
      if (!line) return undefined;
      if ('mapping' in line) {
        if (text === this.#mappingText) return [];
        const { name, settings, table, ...context } = line.mapping;
        for (const column of [table, ...(context.relatedTables ?? [])].flatMap(({ columns }) => columns)) {
          column.type ??= parseType(column.declared, column.collation);
        }
        this.#mapping = new Mapping(name, settings, table, context);
        this.#mappingText = text;
      } else if ('intent' in line) this.#intents.set(line.batch, line.intent.map(changeUnpacker(this.#mapping)));
      else {
        const intent = this.#intents.get(line.batch);
        this.#hasGap ||= !intent;
        const made = intent && line.made.map((position) => itemAt(intent, position));
        this.#intents.delete(line.batch);
        return made;
      }
      return [];
    } catch {
      return undefined;
    }
  }
}
