import type { TableInfo } from '../../../shared/tables.ts';
import { type Contents, contentsOf } from './contents.ts';
import { stemsOf, type TableNames, wordsOf } from './likeness.ts';
import type { Source } from './sources.ts';
import { readingsOf, templatesFor } from './templates.ts';

/** A guess at what some records are, for the values to confirm or refute. */
export interface Candidate {
  source: Source;
  contents: Contents;
  words: Set<string>;
  table: TableInfo;
  templates: { key: string; member?: string };
}

/** Every table that could be behind the sources, those with the likeliest names first. */
export function* candidatesFor(sources: Source[], tables: TableNames[]): Generator<Candidate> {
  const ranked = sources.flatMap((source) => {
    if (![source.key, source.member].some((family) => family?.pieces.includes(undefined))) return [];
    if (source.layout === 'list' || source.layout === 'set') return [];
    const words = wordsOf(source);
    const readings = readingsOf(source.member ? [source.key, source.member] : [source.key]);
    return contentsOf(source).flatMap((contents) => {
      const fields = contents.isSingle
        ? []
        : stemsOf(source.probe.flatMap(({ stored }) => [...contents.fieldsOf(stored).keys()]));
      return tables
        .filter(({ table }) => !contents.needsJson || table.columns.some((column) => column.type.kind === 'json'))
        .map((names) => ({
          source,
          contents,
          words,
          readings,
          table: names.table,
          likeness: names.likeness(words, fields),
        }));
    });
  });
  for (const { readings, likeness: _, ...candidate } of ranked.sort((a, b) => b.likeness - a.likeness)) {
    for (const templates of templatesFor(readings, candidate.table)) yield { ...candidate, templates };
  }
}
