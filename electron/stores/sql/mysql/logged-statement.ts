import type { TableName } from '../../../../shared/tables.ts';

/** What a statement found in a change log may have done. */
export type StatementEffect =
  | { kind: 'none' }
  /** Changed rows of any table: triggers, views and functions hide which. */
  | { kind: 'rows' }
  | { kind: 'truncate' | 'reshape'; tables: TableName[] }
  | { kind: 'dropDatabase'; database: string }
  /** The rows of an XA transaction are logged when it is prepared, and change when it is committed. */
  | { kind: 'xaPrepare' | 'xaCommit' | 'xaRollback'; xid: string };

/** The body of a versioned comment is code. */
const TOKEN =
  /\/\*M?!\d*|\/\*[\s\S]*?\*\/|(?:#|--\s).*|'(?:[^'\\]|\\[\s\S])*'|`((?:[^`]|``)*)`|"((?:[^"]|"")*)"|([\w$\u0080-\uffff]+|\.)/g;

/** Whatever a statement does is named near its start; only values run longer. */
const LONGEST = 100_000;

const HARMLESS = new Set(
  'BEGIN COMMIT ROLLBACK SAVEPOINT RELEASE GRANT REVOKE SET FLUSH ANALYZE OPTIMIZE INSTALL UNINSTALL'.split(' '),
);
const XA = { END: 'xaPrepare', COMMIT: 'xaCommit', ROLLBACK: 'xaRollback' } as const;

function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (const [, backticked, quoted, bare] of text.slice(0, LONGEST).matchAll(TOKEN)) {
    const word = backticked?.replaceAll('``', '`') ?? quoted?.replaceAll('""', '"') ?? bare;
    if (word !== undefined) words.push(word);
  }
  const hasSettings = /^SET STATEMENT$/i.test(words.slice(0, 2).join(' '));
  return hasSettings ? words.slice(words.findIndex((word) => /^FOR$/i.test(word)) + 1) : words;
}

/** Every word that could name a table. */
function namesIn(words: string[], database: string): TableName[] {
  return words.flatMap((word, at) => {
    if (word === '.' || words[at + 1] === '.') return [];
    return [{ database: words[at - 1] === '.' ? (words[at - 2] ?? '') : database, table: word }];
  });
}

/** Errs towards a larger effect. `database` is the one that was in use. */
export function effectOfStatement(text: string, database: string): StatementEffect {
  const words = wordsOf(text);
  const start = words.slice(0, 12).join(' ').toUpperCase();
  const [verb = '', second = ''] = start.split(' ');
  const after = (opening: RegExp) => {
    const match = opening.exec(start);
    return match && namesIn(words.slice(match[0].split(' ').length), database);
  };

  if (verb === '' || HARMLESS.has(verb)) return { kind: 'none' };
  if (verb === 'XA') {
    const kind = XA[second as keyof typeof XA];
    return kind ? { kind, xid: /X'.*,\d+/i.exec(text)?.[0].toLowerCase() ?? text } : { kind: 'none' };
  }
  const truncated = after(/^TRUNCATE( TABLE\b)?/);
  if (truncated) return { kind: 'truncate', tables: truncated.slice(0, 1) };

  const dropped = after(/^(DROP|CREATE OR REPLACE) (DATABASE|SCHEMA)( IF EXISTS)?/)?.[0];
  if (dropped) return { kind: 'dropDatabase', database: dropped.table };

  const target = after(/^(CREATE( OR REPLACE)? TABLE( IF NOT EXISTS)?|ALTER( ONLINE)?( IGNORE)? TABLE( IF EXISTS)?)\b/);
  if (target) {
    const involvesAnother = verb === 'ALTER' && words.some((word) => /^(RENAME|EXCHANGE|CONVERT)$/i.test(word));
    return { kind: 'reshape', tables: involvesAnother ? target : target.slice(0, 1) };
  }
  const listed = after(/^(DROP|RENAME|REPAIR) TABLES?\b/);
  if (listed) return { kind: 'reshape', tables: listed };
  if (['CREATE', 'ALTER', 'DROP', 'RENAME'].includes(verb)) return { kind: 'none' };

  // Hosted servers write their heartbeat to the system database as statements.
  const written = after(/^((INSERT|REPLACE) INTO|UPDATE|DELETE FROM)\b/)?.[0];
  return { kind: written?.database === 'mysql' ? 'none' : 'rows' };
}
