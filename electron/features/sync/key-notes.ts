import { itemAt } from '../../../shared/batches.ts';
import type { Bytes } from '../../../shared/bytes.ts';
import { type RecordRef, refId } from '../../../shared/findings.ts';
import { firstItems } from '../../../shared/pairs.ts';
import { addTtls } from '../../pipeline/compare/compare-records.ts';
import type { Comparison } from '../../pipeline/compare/comparison.ts';
import { pack, unpack } from '../../pipeline/repair/state-format.ts';
import { readFieldExpiries } from '../../stores/redis/field-expiries.ts';
import { hasFieldExpiry } from '../../stores/redis/version.ts';
import type { StateRows } from '../../stores/sql/engine-state.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import { hasNumbers } from './counts.ts';
import type { KeyNote, RedisFacts } from './key-rules.ts';
import { cameBackEmpty, continuityOf, evictionsOf, type RedisMark } from './redis-mark.ts';
import type { SavedState } from './saved-state.ts';
import { digestOf } from './state-store.ts';

/** The Redis in which a pass last saw every key. */
interface RedisEra {
  id: string;
  mark: RedisMark;
}

export type NotedKey = KeyNote & { ref: RecordRef };

const PAGE = 1000;
/** What 0.2 noted instead. */
const OLD_KINDS = ['lapsed', 'lacking', 'held'];
/** An expiry is worked out from a TTL, so it differs a little at each look. */
const SAME_EXPIRY_MS = 100;

const EXACT_PARTS = ['state', 'era', 'evictions', 'lacks', 'counts', 'isUnclear', 'at'] as const;

const idOf = (ref: RecordRef) => digestOf(refId(ref));

function isSame(a: KeyNote, b: KeyNote): boolean {
  const apartMs = a.expiresAt === b.expiresAt ? 0 : Math.abs((a.expiresAt ?? Infinity) - (b.expiresAt ?? Infinity));
  const isSamePart = (part: keyof KeyNote) =>
    a[part] === b[part] || JSON.stringify(a[part]) === JSON.stringify(b[part]);
  return apartMs <= SAME_EXPIRY_MS && EXACT_PARTS.every(isSamePart);
}

/** A saving engine's note of each key, kept in SQL, and what it takes to tell whether a note still holds. */
export class KeyNotes {
  /** Some of the mapping's keys are known to have an expiry. */
  keysExpire: boolean;
  readonly #bound: BoundMapping;
  readonly #state: SavedState;
  readonly #rows: StateRows;
  #saved: RedisEra | undefined;
  #era: string | undefined;
  #reset: RedisFacts['reset'];
  /** Known once the engine runs. Until then nothing is written. */
  #mark: RedisMark | undefined;
  /** Set while an engine that 0.2 ran makes its first pass: the ids of the keys that it suspected. */
  #oldSuspects: Set<string> | undefined;

  private constructor(bound: BoundMapping, state: SavedState) {
    this.#bound = bound;
    this.#state = state;
    this.#rows = state.rows('key');
    this.keysExpire = bound.mapping.newKeyTtlMs !== null;
  }

  /** `isReset`: the checkpoint shows a restart or a flush. `hasRun`: there is a checkpoint that may be trusted. */
  static async open(
    bound: BoundMapping,
    state: SavedState,
    { isReset, hasRun }: { isReset: boolean; hasRun: boolean },
  ) {
    const notes = new KeyNotes(bound, state);
    const [[text], sample] = await Promise.all([state.rows('era').all(), notes.#rows.page('', 100)]);
    notes.keysExpire ||= sample.some(([, note]) => unpack<KeyNote>(note).expiresAt !== undefined);
    const saved = text && unpack<RedisEra>(text);
    const continuity = saved ? await continuityOf(bound.redis, saved.mark) : undefined;
    if (saved && (isReset || continuity === 'flushed' || continuity === 'restarted')) {
      notes.#reset = (await cameBackEmpty(bound.redis, saved.mark)) ? 'empty' : 'olderData';
    } else if (saved) {
      notes.#saved = saved;
      notes.#era = saved.id;
    } else if (isReset) notes.#reset = 'olderData';
    else if (hasRun) notes.#oldSuspects = await notes.#readOldSuspects();
    return notes;
  }

  /** Whether no pass has yet seen every key of this Redis. */
  get needPass(): boolean {
    return this.#saved === undefined;
  }

  start(mark: RedisMark): void {
    this.#mark = mark;
    this.#era ??= digestOf(mark);
  }

  /** To call once a pass has seen every key, and all that it found is noted. */
  async complete(): Promise<void> {
    const [id, mark] = [this.#era, this.#mark];
    if (!id || !mark || digestOf(this.#saved) === digestOf({ id, mark })) return;
    await this.#state.rows('era').put([['latest', pack({ id, mark })]]);
    for (const rows of this.#oldSuspects ? OLD_KINDS.map((kind) => this.#state.rows(kind)) : []) {
      for await (const page of pagesOf(rows)) await rows.remove(page.map(([id]) => id));
    }
    this.#saved = { id, mark };
    this.#reset = undefined;
    this.#oldSuspects = undefined;
  }

  async read(refs: RecordRef[]): Promise<(KeyNote | undefined)[]> {
    const ids = refs.map(idOf);
    const texts = await this.#rows.read(ids);
    return ids.map((id) => {
      const text = texts.get(id);
      const note = text ? unpack<KeyNote>(text) : undefined;
      this.keysExpire ||= note?.expiresAt !== undefined;
      return note;
    });
  }

  /** What stands in for the note of a key that 0.2 followed, and that no pass has noted since. */
  inherited(ref: RecordRef, lacks: string[], { era, evictions }: RedisFacts): KeyNote | undefined {
    if (!this.#oldSuspects || this.#oldSuspects.has(idOf(ref))) return undefined;
    return { state: 'saved', era, evictions, lacks };
  }

  async *pages(): AsyncGenerator<NotedKey[]> {
    for await (const page of pagesOf(this.#rows)) yield page.map(([, text]) => unpack<NotedKey>(text));
  }

  /** Writes those notes that have changed. */
  async write(changes: { ref: RecordRef; from: KeyNote | undefined; to: KeyNote | undefined }[]): Promise<void> {
    if (!this.#mark) return;
    const kept = changes.flatMap(({ ref, from, to }): [string, Bytes][] =>
      to && !(from && isSame(from, to)) ? [[idOf(ref), pack({ ...to, ref })]] : [],
    );
    await this.#rows.put(kept);
    await this.#rows.remove(changes.filter(({ from, to }) => from && !to).map(({ ref }) => idOf(ref)));
  }

  /** To ask after records were read: how Redis stands, and when each record or one of its fields expires. */
  async survey(comparisons: Comparison[]): Promise<{ redis: RedisFacts; expiries: (number | undefined)[] }> {
    const { redis, mapping } = this.#bound;
    const present = comparisons.filter(({ stored }) => stored !== null);
    const hashes = this.#bound.layout.keyType === 'hash' && hasFieldExpiry(redis) && hasNumbers(mapping) ? present : [];
    const askedAt = Date.now();
    const [evictions, fieldExpiries] = await Promise.all([
      evictionsOf(redis),
      readFieldExpiries(
        redis,
        hashes.map(({ ref: { key, member }, stored }) => ({
          key,
          fields: member === undefined ? firstItems(stored as Bytes[]) : [member],
        })),
      ),
      addTtls(this.#bound, present),
    ]);
    const ofFields = new Map(hashes.map((hash, at) => [hash, itemAt(fieldExpiries, at).map(([, time]) => time)]));
    this.keysExpire ||= present.some(({ ttlMs }) => ttlMs);
    const expiries = comparisons.map((comparison) => {
      const { ttlMs, stored } = comparison;
      // A key that went since it was read has no time left. Where no key expires, it was removed.
      const ofKey = stored !== null && typeof ttlMs === 'number' && this.keysExpire ? askedAt + ttlMs : Infinity;
      const first = (ofFields.get(comparison) ?? []).reduce((a, b) => Math.min(a, b), ofKey);
      return first === Infinity ? undefined : first;
    });
    return { redis: { ...evictions, era: this.#era, reset: this.#reset, now: Date.now() }, expiries };
  }

  async #readOldSuspects(): Promise<Set<string>> {
    const suspects = new Set<string>();
    for (const kind of ['lapsed', 'lacking']) {
      for await (const page of pagesOf(this.#state.rows(kind))) {
        for (const [id, text] of page) if (unpack<{ suspect?: boolean }>(text).suspect !== false) suspects.add(id);
      }
    }
    return suspects;
  }
}

async function* pagesOf(rows: StateRows): AsyncGenerator<[id: Bytes, content: Bytes][]> {
  for (let after: string | undefined = ''; after !== undefined; ) {
    const page: [Bytes, Bytes][] = await rows.page(after, PAGE);
    yield page;
    after = page[PAGE - 1]?.[0];
  }
}
