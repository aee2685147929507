import * as fc from 'fast-check';
import { expect } from 'vitest';
import { test } from '../../testing/test.ts';
import { assertOneExpression } from './expressions.ts';
import { mysqlDialect } from './mysql/dialect.ts';

/** Ways to hide a bracket from one reader and not from another: text, names and comments, well or badly formed. */
const QUOTES = ["'", '"', '`'].flatMap((quote) => [
  [`+${quote}`, quote],
  [`+${quote}\\${quote}`, quote],
  [`+${quote}\\\\`, quote],
  [`+${quote}${quote}${quote}`, quote],
]);
const COMMENTS = ['#', '-- ', '--\t', '--\x01', '--\x7f', '--'].map((opening) => [opening, '\n']);
const hiding = fc.constantFrom(...QUOTES, ...COMMENTS, ['/*', '*/'], ['/*!99999', '*/'], ['', '']);
const filler = fc.string({ unit: fc.constantFrom(' ', '1', '\\', "'", '"', '`', '-', '(', ')', '\n'), maxLength: 2 });

const expressions = fc.oneof(
  fc.tuple(hiding, filler).map(([[open, close], more]) => `1 ${open}(${more}${close}) OR (1 ${open})${more}${close}`),
  fc.tuple(hiding, filler).map(([[open, close], more]) => `1 ${open}${more}${close}`),
);

function isAccepted(expression: string) {
  try {
    assertOneExpression(mysqlDialect(false, 0), expression);
    return true;
  } catch (error) {
    expect(error).toMatchObject({ code: 'invalid' });
    return false;
  }
}

test.for(['', 'NO_BACKSLASH_ESCAPES,ANSI_QUOTES'])(
  'no accepted where gets out of its brackets, with sql_mode "%s"',
  async (mode, { world }) => {
    await world.query('SET sql_mode = ?', [mode]);
    let answered = 0;
    const property = fc.asyncProperty(expressions, async (where) => {
      const rows =
        isAccepted(where) && (await world.query(`SELECT 1 FROM DUAL WHERE (${where}) AND FALSE`).catch(() => {}));
      if (!rows) return;
      answered++;
      expect(rows).toEqual([]);
    });
    await fc.assert(property, { seed: 9, numRuns: 1500 });
    expect(answered).toBeGreaterThan(50);
  },
);
