import { type MappingSettings, sourceName } from '../../../shared/settings/mapping.ts';
import type { Depth, Suggestion, Suggestions } from '../../../shared/suggestions.ts';
import type { RedisStore } from '../../stores/redis/store.ts';
import { requireSql, usableMappings } from '../../workspace/mappings.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { isCoveredBy, type Proposal } from './proposal.ts';
import { type Found, searchMappings } from './search.ts';

const recordsOf = ({ key, member = '' }: MappingSettings) => `${key} ${member}`;

const isPart = ({ value, rows }: MappingSettings) => value !== undefined || rows !== undefined;

/** Names each after its table, and where that is taken, after its column or key too. */
export function named(proposals: Proposal[], taken: string[] = []): Suggestion[] {
  const names = new Set(taken);
  const wholeRowsFirst = proposals.toSorted((a, b) => Number(isPart(a.settings)) - Number(isPart(b.settings)));
  return wholeRowsFirst.map(({ settings, evidence }) => {
    const word =
      (settings.rows === 'count' ? 'count' : !settings.rows && settings.value) ||
      settings.key
        .replace(/\{.*?\}/g, '')
        .match(/\p{L}+/gu)
        ?.at(-1) ||
      'keys';
    let name = names.has(sourceName(settings)) ? `${sourceName(settings)}-${word}` : sourceName(settings);
    for (let number = 2; names.has(name); number++) name = `${sourceName(settings)}-${word}-${number}`;
    names.add(name);
    return { name, settings, evidence };
  });
}

interface SearchOptions {
  /** In place of the workspace's, to share a scan. */
  redis?: RedisStore;
  /** Gives up a repeated search, and what the one before found then stands. */
  signal?: AbortSignal;
}

function latestSearch(workspace: Workspace) {
  let latest: { found: Promise<Found>; controller: AbortController } | undefined;
  workspace.onClose(() => latest?.controller.abort());
  return (again?: Depth, { redis = workspace.redis, signal }: SearchOptions = {}): Promise<Found> => {
    if (latest && !again) return latest.found;
    const previous = latest;
    previous?.controller.abort();
    const controller = new AbortController();
    if (again) signal?.addEventListener('abort', () => controller.abort());
    const stores = { redis, sql: requireSql(workspace) };
    const searching = searchMappings(stores, { thorough: again === 'thorough', signal: controller.signal });
    const search = {
      controller,
      found: searching.catch((error) => (signal?.aborted && previous?.found) || Promise.reject(error)),
    };
    search.found.catch(() => {
      if (latest === search) latest = undefined;
    });
    latest = search;
    return search.found;
  };
}

export type Suggester = ReturnType<typeof createSuggester>;

/** Gives what the workspace's last search found, less what its mappings cover by now. */
export function createSuggester(workspace: Workspace) {
  const search = latestSearch(workspace);
  return async (again?: Depth, options?: SearchOptions) => unmapped(workspace, await search(again, options));
}

async function unmapped(workspace: Workspace, { proposals, ...scope }: Found): Promise<Suggestions> {
  const { mappings } = workspace.settings;
  const identities =
    proposals.length > 0 ? (await usableMappings(workspace)).map(({ mapping }) => mapping.identity) : [];
  const isMapped = (proposal: Proposal) =>
    Object.values(mappings).some((mapping) => recordsOf(mapping) === recordsOf(proposal.settings)) ||
    identities.some((identity) => isCoveredBy(identity, proposal));
  return {
    ...scope,
    suggestions: named(
      proposals.filter((proposal) => !isMapped(proposal)),
      Object.keys(mappings),
    ),
  };
}
