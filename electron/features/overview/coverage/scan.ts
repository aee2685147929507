import type { KeyFamily } from '../../../../shared/api/overview.ts';
import { type Bytes, textOf } from '../../../../shared/bytes.ts';
import type { RecordRef } from '../../../../shared/findings.ts';
import { OWN_PREFIX } from '../../../model/mapping/identity.ts';
import { PrefixIndex } from '../../../model/mapping/prefix-index.ts';
import { prefixOf } from '../../../model/mapping/template.ts';
import { compareRecords } from '../../../pipeline/compare/compare-records.ts';
import { membersOf, SCAN_COST, SCAN_COUNT } from '../../../stores/redis/layouts/list-records.ts';
import type { BoundMapping } from '../../../workspace/mappings.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { distinctKeys } from '../distinct-keys.ts';
import { KeyGroups } from './key-groups.ts';

const MEMBERS_TRIED = 10;

export type ScanStores = Pick<Workspace, 'redis' | 'pace'>;

/** What a mapping's keys begin with. Nothing, where they are encoded. */
const rawPrefixOf = ({ mapping: { identity, settings } }: BoundMapping): Bytes =>
  prefixOf(identity.encodings.key.chain === 'text' ? settings.key : '');

function patternOf({ mapping: { identity } }: BoundMapping): string {
  const glob = textOf(identity.key.glob.replace(/\\(.)/g, '$1') as Bytes) ?? '*';
  return `${identity.encodings.key.chain === 'text' ? '' : '*'}${glob}`.replace(/\*+/g, '*');
}

/** `maybe`: its id holds `:`, so it is a record only if it has a row. Otherwise it is some other key under the prefix. */
function claimOf({ mapping: { identity, settings } }: BoundMapping, key: Bytes): 'yes' | 'maybe' | 'no' {
  const ids = identity.idsOfKey(key);
  if (ids.length === 0) return 'no';
  return settings.idPattern !== undefined || ids.some((id) => !identity.looksNested(id)) ? 'yes' : 'maybe';
}

/** The keys among `keys` that hold a record with a row. */
async function withRows(bound: BoundMapping, keys: Bytes[], signal?: AbortSignal): Promise<Set<Bytes>> {
  const { redis, layout } = bound;
  async function recordsAt(key: Bytes): Promise<RecordRef[]> {
    if (!layout.memberScan) return [{ key }];
    for await (const refs of membersOf(redis, layout.memberScan, key, signal)) {
      if (refs.length > 0) return refs.slice(0, MEMBERS_TRIED);
    }
    return [];
  }
  const refs = (await Promise.all(keys.map(recordsAt))).flat();
  const comparisons = refs.length > 0 ? await compareRecords(bound, refs, { signal, ttls: 'none' }) : [];
  return new Set(comparisons.filter(({ row }) => row).map(({ ref }) => ref.key));
}

/** Sorts keys by the mapping that compares them, and the others by their names. */
export class CoverageScan {
  seen = 0;
  readonly #stores: ScanStores;
  readonly #mapped: { bound: BoundMapping; prefix: Bytes; keys: number; example?: Bytes }[];
  readonly #prefixes: PrefixIndex;
  readonly #others = new KeyGroups();

  /** A key that several of `mappings` compare counts for the first. */
  constructor(stores: ScanStores, mappings: BoundMapping[]) {
    this.#stores = stores;
    this.#mapped = mappings.map((bound) => ({ bound, prefix: rawPrefixOf(bound), keys: 0 }));
    this.#prefixes = new PrefixIndex(this.#mapped.map(({ prefix }) => prefix));
  }

  /** Largest first. */
  get families(): KeyFamily[] {
    const mapped = this.#mapped.flatMap(({ bound, keys, example }) =>
      example === undefined ? [] : { pattern: patternOf(bound), keys, example, mapping: bound.mapping.name },
    );
    return [...mapped, ...this.#others.list()].sort((a, b) => b.keys - a.keys);
  }

  /** Yields after each `SCAN` call. */
  async *run(signal?: AbortSignal): AsyncGenerator<void> {
    const { redis, pace } = this.#stores;
    for await (const batch of distinctKeys(redis, { count: SCAN_COUNT, signal })) {
      await pace.take(Math.min(SCAN_COST, pace.batchSize), signal);
      await this.#add(
        batch.filter((key) => !key.startsWith(OWN_PREFIX)),
        signal,
      );
      yield;
    }
  }

  async #add(keys: Bytes[], signal?: AbortSignal): Promise<void> {
    const candidates = new Map(this.#mapped.map(({ prefix }) => [prefix, [] as Bytes[]]));
    for (const key of keys) for (const prefix of this.#prefixes.of(key)) candidates.get(prefix)?.push(key);
    const taken = new Set<Bytes>();
    for (const claim of ['yes', 'maybe']) {
      for (const family of this.#mapped) {
        const { bound, prefix } = family;
        const claimed = candidates.get(prefix)?.filter((key) => !taken.has(key) && claimOf(bound, key) === claim) ?? [];
        for (const key of claim === 'yes' ? claimed : await withRows(bound, claimed, signal)) {
          taken.add(key);
          family.keys++;
          family.example ??= key;
        }
      }
    }
    for (const key of keys) if (!taken.has(key)) this.#others.add(key);
    this.seen += keys.length;
  }
}
