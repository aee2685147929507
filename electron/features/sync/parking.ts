import type { Choice, Parked } from '../../../shared/engines.ts';
import { type RecordRef, refId } from '../../../shared/findings.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import { pack, unpack } from '../../pipeline/repair/state-format.ts';
import type { ChangeCauses } from './causes.ts';
import type { ParkedMessage } from './feed.ts';
import { digestOf, type StateStore } from './state-store.ts';

export interface ParkedEntry extends Omit<Parked, 'ref'> {
  record?: { ref: RecordRef; causes: ChangeCauses };
}

const MOST_PARKED = 10_000;
const SHORTEST_REST_MS = 2000;
const LONGEST_REST_MS = 60_000;

/** Stands for whatever did not fit. While it is there, each start makes a full pass, which finds those records again. */
export const OVERFLOW = 'overflow';

export const loadParked = async (store: StateStore): Promise<ParkedEntry[]> =>
  (await store.all()).map(unpack<ParkedEntry>).sort((a, b) => a.at - b.at);

export const refsOffering = (entries: ParkedEntry[], choice: Choice): RecordRef[] =>
  entries.flatMap(({ asks, record }) => (record && asks?.choices.includes(choice) ? record.ref : []));

/** What an engine has set aside. It is saved before any checkpoint that passes it, so nothing vanishes in a crash. */
export class Parking {
  readonly #store: StateStore;
  /** Records by `refId`, the rest by id. */
  readonly #entries = new Map<string, ParkedEntry & { dueAt: number }>();
  /** By id; undefined is a removal. */
  #unsaved = new Map<string, ParkedEntry | undefined>();
  /** Something did not fit since the last retry was asked for. */
  #overflowedAgain = false;

  constructor(store: StateStore, saved: ParkedEntry[]) {
    this.#store = store;
    for (const entry of saved) {
      this.#entries.set(entry.record ? refId(entry.record.ref) : `\u0101${entry.id}`, { ...entry, dueAt: 0 });
    }
  }

  get size(): number {
    return this.#entries.size;
  }

  get overflowed(): boolean {
    return this.#entries.has(`\u0101${OVERFLOW}`);
  }

  /** Records that are still unwritten, and messages from `time` on: older ones were reported, and made up for. */
  failuresSince(time: number): number {
    return [...this.#entries.values()].filter(({ record, id, at }) => record || id === OVERFLOW || at >= time).length;
  }

  causesOf(ref: RecordRef): ChangeCauses | undefined {
    return this.#entries.size > 0 ? this.#entries.get(refId(ref))?.record?.causes : undefined;
  }

  parkRecord(ref: RecordRef, causes: ChangeCauses, label: string, reason: Message, asks?: Parked['asks']): void {
    this.#park(refId(ref), { id: digestOf(refId(ref)), kind: 'record', label, reason, asks, record: { ref, causes } });
  }

  parkMessage(message: ParkedMessage): void {
    const id = digestOf('message', message.label);
    this.#park(`\u0101${id}`, { id, kind: 'message', ...message });
  }

  unpark(ref: RecordRef): void {
    if (this.#entries.size > 0) this.#remove(refId(ref));
  }

  /** Records whose rest is over. What made them fail, such as a missing parent row, may have passed. */
  due(now = Date.now()): { ref: RecordRef; causes: ChangeCauses }[] {
    const due = [...this.#entries.values()].filter((entry) => entry.dueAt <= now);
    for (const entry of due) entry.dueAt = now + Math.min(LONGEST_REST_MS, Math.max(SHORTEST_REST_MS, now - entry.at));
    return due.flatMap((entry) => entry.record ?? []);
  }

  /** Makes these records due now, and returns the ids that are not records. Without `ids`, all. */
  hurry(ids?: string[]): string[] {
    const chosen = [...this.#entries.values()].filter((entry) => ids?.includes(entry.id) ?? true);
    for (const entry of chosen) entry.dueAt = 0;
    if (chosen.some(({ id }) => id === OVERFLOW)) this.#overflowedAgain = false;
    return chosen.filter((entry) => !entry.record).map((entry) => entry.id);
  }

  dismiss(messageIds: string[]): void {
    for (const id of messageIds) if (id !== OVERFLOW || !this.#overflowedAgain) this.#remove(`\u0101${id}`);
  }

  async save(): Promise<void> {
    const unsaved = this.#unsaved;
    if (unsaved.size === 0) return;
    this.#unsaved = new Map();
    try {
      await this.#store.put([...unsaved].flatMap(([id, entry]) => (entry ? [[id, pack(entry)]] : [])));
      await this.#store.remove([...unsaved].flatMap(([id, entry]) => (entry ? [] : [id])));
    } catch (error) {
      this.#unsaved = new Map([...unsaved, ...this.#unsaved]);
      throw error;
    }
  }

  #park(key: string, details: Omit<ParkedEntry, 'at'>): void {
    const known = this.#entries.get(key);
    if (!known && this.#entries.size >= MOST_PARKED && details.id !== OVERFLOW) {
      this.#overflowedAgain = true;
      const reason = msg('sync.listFull', { label: details.label, reason: details.reason });
      if (!this.overflowed)
        this.#park(`\u0101${OVERFLOW}`, { id: OVERFLOW, kind: 'message', label: msg('sync.more'), reason });
      return;
    }
    const gist = ({ reason, record, asks }: typeof details) => JSON.stringify([reason, record?.causes, asks]);
    if (known && gist(known) === gist(details)) return;
    const entry = { ...details, at: known?.at ?? Date.now() };
    this.#entries.set(key, { ...entry, dueAt: known?.dueAt ?? entry.at + SHORTEST_REST_MS });
    this.#unsaved.set(entry.id, entry);
  }

  #remove(key: string): void {
    const entry = this.#entries.get(key);
    if (entry && this.#entries.delete(key)) this.#unsaved.set(entry.id, undefined);
  }
}
