import {
  CACHE_STATES,
  type CacheState,
  type Holder,
  type Holders,
  type PageStates,
  type Search,
} from '../../../shared/api/tables.ts';
import { Changed } from '../../../shared/changed.ts';
import { isDrift, type Status } from '../../../shared/findings.ts';
import type { TableInfo } from '../../../shared/tables.ts';
import type { Mapping } from '../../model/mapping/mapping.ts';
import { whyNotEvicted } from '../../pipeline/repair/to-redis.ts';
import { recentMapping } from '../../workspace/mappings.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { readersOf } from './readers.ts';
import type { Cells } from './rows.ts';
import { type Hit, MappingSearch, type SearchOptions } from './search.ts';

const MOST_LISTED = 1000;

/** Searches all mappings at once, and says how far it is: at the start, now and then, and at the end. */
async function* searchAll(
  workspace: Workspace,
  table: TableInfo,
  rows: Cells[],
  options: SearchOptions,
  onHit: (hit: Hit, mapping: Mapping) => void,
): AsyncGenerator<Search> {
  const { names, searchable, gaps } = await readersOf(workspace, table, recentMapping);
  const ended = new AbortController();
  const signal = AbortSignal.any([ended.signal, ...(options.signal ? [options.signal] : [])]);
  const changed = new Changed();
  const progresses = searchable.map(() => 0);
  const notCompared = new Set<string>();
  const searching = Promise.all(
    searchable.map(async (bound, at) => {
      const search = new MappingSearch(bound, table, rows, { ...options, signal });
      for await (const { hits, progress } of search.run()) {
        for (const hit of hits) {
          onHit(hit, bound.mapping);
          for (const path of hit.comparison.notCompared ?? []) notCompared.add(path);
        }
        progresses[at] = progress;
        changed.notify();
      }
      progresses[at] = 1;
      gaps.push(...search.gaps);
    }),
  );
  const end = () => ended.abort();
  searching.then(end, end);
  const stateOf = (isDone: boolean): Search => ({
    isDone,
    progress: progresses.reduce((sum, progress) => sum + progress / progresses.length, 0),
    mappings: names,
    gaps,
    notCompared: [...notCompared].sort(),
  });
  try {
    yield* changed.follow(() => stateOf(false), signal);
    await searching;
    yield stateOf(true);
  } finally {
    end();
  }
}

function cacheStateOf(status: Status, { settings }: Mapping): CacheState {
  if (status === 'equal') return 'cached';
  if (status === 'onlySql') return 'missing';
  if (status === 'unreadable' || status === 'unsettled') return status;
  return settings.truth === 'redis' ? 'differs' : 'stale';
}

/** What is cached of a page's rows. */
export async function* pageStates(
  workspace: Workspace,
  table: TableInfo,
  rows: Cells[],
  options: SearchOptions,
): AsyncGenerator<PageStates> {
  const states = rows.map((): CacheState | null => null);
  const onHit = ({ row, status }: Hit, mapping: Mapping) => {
    const found = [states[row], cacheStateOf(status, mapping)];
    states[row] = CACHE_STATES.find((state) => found.includes(state)) ?? null;
  };
  for await (const search of searchAll(workspace, table, rows, { ...options, isGlance: true }, onHit)) {
    yield { ...search, states };
  }
}

/** Every record that holds a row. */
export async function* holdersOf(
  workspace: Workspace,
  table: TableInfo,
  row: Cells,
  options: SearchOptions,
): AsyncGenerator<Holders> {
  const counts = { total: 0, differing: 0, evictable: 0 };
  const [pressing, rest]: [Holder[], Holder[]] = [[], []];
  const onHit = ({ comparison, row: _, ...hit }: Hit, mapping: Mapping) => {
    const { ref, ttlMs } = comparison;
    const kept = whyNotEvicted(mapping, comparison);
    counts.total++;
    if (isDrift(hit.status)) counts.differing++;
    if (!kept) counts.evictable++;
    const list = hit.status === 'equal' && !hit.differsElsewhere ? rest : pressing;
    if (list.length < MOST_LISTED) {
      list.push({ ...ref, ...mapping.identity.labelOf(ref), ...hit, mapping: mapping.name, ttlMs, kept });
    }
  };
  for await (const search of searchAll(workspace, table, [row], options, onHit)) {
    yield { ...search, ...counts, listed: [...pressing, ...rest].slice(0, MOST_LISTED) };
  }
}
