import { randomUUID } from 'node:crypto';
import type { Page } from '../../../../shared/api/common.ts';
import { type Bytes, utf8 } from '../../../../shared/bytes.ts';
import { Changed } from '../../../../shared/changed.ts';
import { KeyrowError, wordingOf } from '../../../../shared/errors.ts';
import { inTurn } from '../../../../shared/in-turn.ts';
import type { Arrangement, KeyFilter, ListingRow, ListingState } from '../../../../shared/keys/listing.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { Sources } from '../../../pipeline/changes/sources.ts';
import { countKeys } from '../../../stores/redis/key-count.ts';
import { cellOf } from '../cells.ts';
import { followKeys, type UpdateState, whileOpen } from '../key-changes.ts';
import { glanceAt, type KeyState, ttlOf } from '../key-state.ts';
import { globSearch, literalSearch, type Search } from '../search.ts';
import { inSlices } from '../slices.ts';
import { keyOf, nameOf, tailOf } from './names.ts';
import { placeOf, SortedNames } from './sorted-names.ts';
import { endOfFolder, Tree, type TreeRow } from './tree.ts';

/** Keys that the server looks at per call: about a millisecond of its time. */
const SCAN_COUNT = 2000;
/** How long the scan waits, after its first batch, for the window to fetch that. */
const FIRST_ROWS_MS = 200;
const VERIFY_AFTER_MS = 50;

function rowOf(row: TreeRow, state: KeyState | undefined): ListingRow {
  const { depth, parentLength } = row;
  if ('prefix' in row) {
    const { prefix, count, open } = row;
    return { kind: 'folder', prefix: prefix as Bytes, name: cellOf(tailOf(prefix, parentLength)), depth, count, open };
  }
  return {
    kind: 'key',
    key: keyOf(row.name),
    name: cellOf(tailOf(row.name, parentLength)),
    depth,
    type: state?.type,
    ttlMs: (state && ttlOf(state)) ?? undefined,
    memory: state?.memory,
  };
}

/** The keys that fit a filter: found by one scan, then kept up to date from edits and notifications. */
export class Listing {
  readonly id = randomUUID();
  readonly changed = new Changed();
  /** Resolves when the scan's first batch is in, or the scan has failed. */
  readonly started: Promise<void>;
  readonly #sources: Sources;
  readonly #filter: KeyFilter;
  readonly #search: Search;
  readonly #names = new SortedNames();
  readonly #stopped = new AbortController();
  readonly #unverified = new Set<Bytes>();
  #progress: Pick<ListingState, 'phase' | 'error' | 'databaseSize'> = { phase: 'scanning' };
  #updateState: UpdateState = { updates: 'off' };
  #revision = 0;
  #onRows = () => {};
  #tree: Tree | undefined;
  readonly #inTurn = inTurn();

  /** It works until `signal` aborts. */
  constructor(sources: Sources, filter: KeyFilter, signal: AbortSignal) {
    this.#sources = sources;
    this.#filter = filter;
    this.#search = (filter.glob && filter.search ? globSearch : literalSearch)(filter.search);
    this.started = new Promise((resolve) => void this.#fill(signal, resolve).finally(resolve));
  }

  get state(): ListingState {
    return { id: this.id, found: this.#names.size, revision: this.#revision, ...this.#progress, ...this.#updateState };
  }

  stop(): void {
    this.#stopped.abort();
  }

  /** Resolves to the number of rows. */
  arrange({ separator, expanded, toggled }: Arrangement, latest: boolean): Promise<number> {
    const others = new Set<string>(toggled);
    const isOpen = (prefix: string) => expanded !== (others.size > 0 && others.has(prefix));
    return this.#inTurn(async () => {
      const names = latest || !this.#tree ? await this.#names.snapshot() : this.#tree.names;
      this.#tree = await inSlices(Tree.of(names, separator && utf8(separator), isOpen));
      this.changed.notify();
      return this.#tree.length;
    });
  }

  locate(key: Bytes): { index: number; total: number } {
    return { index: this.#tree?.indexOf(nameOf(key, this.#filter.decoder)) ?? -1, total: this.#tree?.length ?? 0 };
  }

  async rows({ offset, limit }: { offset: number; limit: number }): Promise<Page<ListingRow>> {
    const total = this.#tree?.length ?? 0;
    const rows = this.#tree?.rows(offset, limit) ?? [];
    const keys = rows.flatMap((row) => ('name' in row ? [keyOf(row.name)] : []));
    const states = await glanceAt(this.#sources.workspace.redis, keys);
    for (const { key, type } of states) if (type === 'none') this.#touch(key);
    this.#onRows();
    let next = 0;
    return { total, rows: rows.map((row) => rowOf(row, 'name' in row ? states[next++] : undefined)) };
  }

  /** The names found so far, or those under a folder. A whole list that is not live first takes in the keys made since. */
  async names(folder?: Bytes, signal?: AbortSignal): Promise<readonly string[]> {
    if (this.#progress.phase === 'done' && this.#updateState.updates !== 'live') {
      // A removal that is still waiting would overrule the scan.
      await this.#names.snapshot();
      for await (const keys of this.#matches(signal)) this.#add(keys);
      await this.#names.snapshot();
      this.#bump();
    }
    const names = await this.#names.snapshot();
    if (folder === undefined) return names;
    const place = placeOf(names, folder);
    const start = names[place] === folder ? place + 1 : place;
    return names.slice(start, endOfFolder(names, start, folder));
  }

  async #fill(closed: AbortSignal, onBatch: () => void): Promise<void> {
    const updateStateChanged = (state: UpdateState) => {
      this.#updateState = state;
      this.changed.notify();
    };
    const touched = (key: Bytes, exists?: boolean) => this.#touch(key, exists);
    await followKeys(this.#sources, this.#filter.live, { touched, updateStateChanged }, closed);
    const signal = AbortSignal.any([closed, this.#stopped.signal]);
    try {
      await Promise.all([this.#scan(signal, onBatch), this.#measure()]);
      signal.throwIfAborted();
      await this.#names.snapshot();
      this.#progress.phase = 'done';
    } catch (error) {
      this.#progress.phase = signal.aborted ? 'stopped' : 'failed';
      if (!signal.aborted) this.#progress.error = wordingOf(error);
    }
    this.#bump();
  }

  async #measure(): Promise<void> {
    this.#progress.databaseSize = (await countKeys(this.#sources.workspace.redis)) || undefined;
  }

  async *#matches(signal?: AbortSignal): AsyncGenerator<Bytes[]> {
    const { search, type } = this.#filter;
    const { match, test } = this.#search;
    for await (const keys of this.#sources.workspace.redis.scan({ match, type, count: SCAN_COUNT, signal })) {
      yield match === undefined && search ? keys.filter(test) : keys;
    }
  }

  #add(keys: Bytes[]): void {
    for (const key of keys) this.#names.add(nameOf(key, this.#filter.decoder));
  }

  async #scan(signal: AbortSignal, onBatch: () => void): Promise<void> {
    const { search } = this.#filter;
    // A key that is named in full shows at once, however late the scan would reach it.
    if (search) await this.#verify([utf8(search)].filter(this.#search.test));
    let first = true;
    for await (const found of this.#matches(signal)) {
      this.#add(found);
      if (found.length > 0) this.#bump();
      onBatch();
      // Racing on would only give the first layout more to sort, and take the processor from the window.
      if (first && found.length > SCAN_COUNT / 2) await this.#firstRows();
      first = false;
    }
  }

  #firstRows(): Promise<void> {
    return new Promise((resolve) => {
      this.#onRows = resolve;
      setTimeout(resolve, FIRST_ROWS_MS);
    });
  }

  #touch(key: Bytes, exists?: boolean): void {
    if (!this.#search.test(key)) return;
    if (exists === false || (exists && !this.#filter.type)) this.#note(key, exists);
    else {
      if (this.#unverified.size === 0) setTimeout(() => this.#verifyTouched(), VERIFY_AFTER_MS);
      this.#unverified.add(key);
    }
  }

  #verifyTouched(): void {
    const keys = [...this.#unverified];
    this.#unverified.clear();
    this.#verify(keys).catch(() => {
      this.#updateState = { updates: 'missed' };
      this.changed.notify();
    });
  }

  async #verify(keys: Bytes[]): Promise<void> {
    const types = await this.#sources.workspace.redis.batch(keys.map((key) => ['TYPE', key]));
    for (const [at, key] of keys.entries()) {
      const type = types[at];
      if (typeof type === 'string') this.#note(key, type !== 'none' && type === (this.#filter.type ?? type));
    }
  }

  #note(key: Bytes, listed: boolean): void {
    this.#names.set(nameOf(key, this.#filter.decoder), listed);
    this.#bump();
  }

  #bump(): void {
    this.#revision++;
    this.changed.notify();
  }
}

/** The lists of keys that the window has open. */
export function createListings(sources: Sources) {
  const listings = new Map<string, Listing>();

  /** Holds a listing, and streams its state, until the caller goes away. */
  function browse(filter: KeyFilter, signal?: AbortSignal): AsyncGenerator<ListingState> {
    return whileOpen(sources.workspace, signal, async function* (open) {
      const listing = new Listing(sources, filter, open);
      listings.set(listing.id, listing);
      open.addEventListener('abort', () => listings.delete(listing.id));
      // The first state waits for the first batch, since the second would come a whole frame later.
      await listing.started;
      yield* listing.changed.follow(() => listing.state, open);
    });
  }

  function get(id: string): Listing {
    const listing = listings.get(id);
    if (!listing) throw new KeyrowError('invalid', msg('keys.listingExpired'));
    return listing;
  }

  return { browse, get };
}
