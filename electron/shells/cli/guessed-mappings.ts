import { KeyrowError } from '../../../shared/errors.ts';
import { sourceName } from '../../../shared/settings/mapping.ts';
import type { Suggestion } from '../../../shared/suggestions.ts';
import { counted } from '../../../shared/wording.ts';
import { searchMappings } from '../../features/suggest/search.ts';
import { startPasses } from '../../features/suggest/suggested-passes.ts';
import { named } from '../../features/suggest/suggestions.ts';
import { KeptScan } from '../../stores/redis/kept-scan.ts';
import { countKeys } from '../../stores/redis/key-count.ts';
import type { RedisStore } from '../../stores/redis/store.ts';
import type { Stores } from '../../workspace/connect.ts';
import { type BoundMapping, bindSettings, requireSql } from '../../workspace/mappings.ts';
import { withoutPasswords } from './passwords.ts';
import { withProgress } from './progress.ts';

interface Options {
  /** Only these, if any. */
  names: string[];
  thorough?: boolean;
  say(text: string): void;
  signal: AbortSignal;
}

type Compare<Result> = (bound: BoundMapping, options: { signal: AbortSignal; onRead(): void }) => Promise<Result>;

function chosen(suggestions: Suggestion[], names: string[]): Suggestion[] {
  const found = suggestions.map(({ name }) => name);
  const unknown = names.find((name) => !found.includes(name));
  if (unknown === undefined) return suggestions.filter(({ name }) => names.length === 0 || names.includes(name));
  const name = withoutPasswords(unknown);
  throw new KeyrowError('invalid', `No mapping "${name}" was guessed. These were: ${found.join(', ') || 'none'}.`);
}

function describe(suggestions: Suggestion[], isThorough: boolean): string {
  const lines = suggestions.map(
    ({ name, settings }) =>
      `  ${name}: ${[settings.key, settings.member].filter(Boolean).join(' ')} against ${sourceName(settings)}`,
  );
  return [
    lines.length > 0 ? `Guessed ${counted(lines.length, 'mapping')} from the data:` : 'No keys agree with a table.',
    ...lines,
    !isThorough && 'The search was cut short. --thorough looks at every key and tries every table.',
    lines.length > 0 && 'To keep them: keyrow suggest --redis URL --sql URL > keyrow.yaml\n',
  ]
    .filter(Boolean)
    .join('\n');
}

/** Finds mappings, says which, and compares by each. All of it shares one scan, which `redis` gives again. */
export async function compareGuesses<Result>(
  connected: Stores,
  { names, thorough, say, signal }: Options,
  compare: Compare<Result>,
): Promise<{ results: Result[]; redis: RedisStore }> {
  const scan = new KeptScan(connected.redis, countKeys(connected.redis));
  const stores = { redis: scan.redis, sql: requireSql(connected) };
  const { proposals, complete } = await searchMappings(stores, { thorough, signal });
  const suggestions = chosen(named(proposals), names);
  say(describe(suggestions, complete));

  const failure = new AbortController();
  const ending = AbortSignal.any([signal, failure.signal]);
  const passes: Promise<Result>[] = [];
  const results = await withProgress('mappings', async (report) => {
    let ended = 0;
    function start({ name, settings }: Suggestion, onRead: () => void) {
      const pass = bindSettings(stores, name, settings).then((bound) => compare(bound, { signal: ending, onRead }));
      passes.push(pass);
      void pass
        .then(
          () => report(++ended / suggestions.length),
          (error) => failure.abort(error),
        )
        .finally(onRead);
    }
    await startPasses(scan, suggestions, start, ending);
    return Promise.all(passes);
  });
  return { results, redis: scan.redis };
}
