import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { effectOfStatement } from './logged-statement.ts';

const quoted = (name: string) => `\`${name.replaceAll('`', '``')}\``;
const names = fc.string({ unit: fc.constantFrom(...'a1_ `"\'#-/*\\서', 'a.b'), minLength: 1 });
const gaps = fc.constantFrom(' ', '\n\t', ' /* DROP TABLE `x` */ ', " -- it's\n", ' # `\n');
const OPENINGS = ['TRUNCATE', 'truncate table', 'DROP TABLE IF EXISTS', 'ALTER TABLE', 'CREATE OR REPLACE TABLE'];

test('the table of a TRUNCATE or of DDL is found, whatever its name and the comments around it', async () => {
  const property = fc.property(
    fc.constantFrom(...OPENINGS),
    gaps,
    fc.option(names),
    names,
    (opening, gap, schema, table) => {
      const name = [schema, table].filter(Boolean).map(quoted).join('.');
      const { tables } = effectOfStatement(['', ...opening.split(' '), name].join(gap), 'shop');
      expect(tables).toContainEqual({ database: schema ?? 'shop', table });
    },
  );
  await fc.assert(property, { seed: 9, numRuns: 2000 });
});

test('any text has an effect, and none throws', async () => {
  const words = 'XA END COMMIT SET STATEMENT FOR DROP DATABASE TRUNCATE TABLE ALTER UPDATE mysql constructor'.split(
    ' ',
  );
  const pieces = fc.constantFrom(...words.map((word) => `${word} `), '.', '`', "'", '"', '\\', '/*', '/*!', '*/', '#');
  const property = fc.property(fc.string({ unit: pieces }), (text) => {
    expect(effectOfStatement(text, 'shop').kind).toMatch(/^(none|rows|truncate|reshape|dropDatabase|xa[A-Z]\w+)$/);
  });
  await fc.assert(property, { seed: 9, numRuns: 3000 });
});
