import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { utf8 } from '../../../../shared/bytes.ts';
import { cellOfOutput, parseType } from '../../../stores/sql/postgres/column-types.ts';
import { postgresTest } from '../../../testing/test.ts';
import { parseJson } from '../../codecs/json.ts';
import { bareBytes, bareValue } from '../held.ts';
import { Zone } from '../zone.ts';
import { columnType } from './index.ts';

const MODIFIERS = { bpchar: 10 };
const parsed = (name) =>
  parseType(name.endsWith('[]') ? { name, element: { name: name.slice(0, -2) } } : { name, modifier: MODIFIERS[name] });
const typeOf = (name) => columnType({ name: 'c', type: parsed(name) }, new Zone('Asia/Seoul'));
const cellOf = (name, output) => cellOfOutput(utf8(output), parsed(name));
const bare = (text) => bareValue(utf8(text));

describe.each([
  ['bool', 't', ['true', 'True', 't', '1'], ['false', 'f', '0', '2']],
  ['numeric', '1.5000', ['1.5', '15e-1'], ['1.50001', 'NaN']],
  ['numeric', 'NaN', ['NaN', 'nan'], ['0', 'Infinity']],
  ['float8', '-Infinity', ['-inf', '-Infinity'], ['inf', 'NaN', '-1e999']],
  ['timestamptz', 'infinity', ['infinity', 'Infinity'], ['-infinity', 'NaN', '9999-12-31T23:59:59Z']],
  ['timestamptz', '1969-12-31 23:59:58.5+00', ['1970-01-01T08:59:58.500+09:00'], ['1969-12-31T23:59:57.500Z']],
  ['date', '0044-03-15 BC', ['0044-03-15 BC'], ['0044-03-15']],
  ['uuid', '14a03569-d26b-4496-92e5-dfe8cb1855fe', ['14A03569D26B449692E5DFE8CB1855FE'], ['14a03569']],
  ['bpchar', '새 a   ', ['새 a   ', '새 a'], ['새 a ', ' 새 a']],
  ['citext', 'Ann', ['Ann'], ['ann']],
  [
    'interval',
    '1 day 02:30:00.5',
    ['{"days":1,"hours":2,"minutes":30,"milliseconds":500}', '1 day, 2:30:00.500000', '1 02:30:00.5', 'PT26H30M0.5S'],
    ['{"days":1}', '{"days":1,"hours":2,"minutes":30,"milliseconds":500,"weeks":1}', '1 day', '', 'P'],
  ],
  ['interval', '1 mon', ['{"months":1}', 'P1M', '30 days, 0:00:00', '2592000'], ['{"days":30}', '30 days', 'P30D']],
  ['interval', '-00:00:01', ['-1 day, 23:59:59', 'PT-1S', '-PT1S', '{"seconds":-1}'], ['0:00:01']],
  [
    'text[]',
    '{a,"b, \\"c\\"",NULL,"NULL"}',
    ['["a","b, \\"c\\"",null,"NULL"]'],
    ['["a","b, \\"c\\"",null,null]', '[]'],
  ],
  [
    'int4[]',
    '{{1,2},{3,4}}',
    ['[[1,2],[3.0,"4"]]', '{{1,2},{3,04}}'],
    ['[1,2,3,4]', '[[2,1],[3,4]]', '{{1,2},{3,4}}x'],
  ],
  ['bool[]', '{t,f}', ['[true,false]', '{true,false}'], ['[true,true]']],
  ['timestamptz[]', '{"2026-01-31 00:00:00+00"}', ['["2026-01-31T09:00:00+09:00"]'], ['["2026-01-31T09:00:00Z"]']],
  ['jsonb[]', '{"[1]","{\\"a\\": 2}"}', ['[[1],{"a":2}]'], ['[[1],{"a":3}]']],
])('%s %s', (name, output, equal, different) => {
  const [type, cell] = [typeOf(name), cellOf(name, output)];
  test.each(equal)('equals %s', (text) => expect(type.match(bare(text), cell)).toBeDefined());
  test.each(different)('differs from %s', (text) => expect(type.match(bare(text), cell)).toBeUndefined());
});

const words = fc.string({ unit: fc.constantFrom(...'a새 ,"\\{}\n', 'NULL'), maxLength: 4 });
const small = fc.integer({ min: -40, max: 40 });
const intervals = fc
  .tuple(small, small, fc.integer())
  .map(([months, days, micros]) => `${months} mons ${days} days ${micros * 97} microseconds`);
const instants = fc.date({ min: new Date(0), max: new Date('2100-01-01'), noInvalidDate: true });
const listsOf = (items) => fc.array(fc.option(items), { maxLength: 3 });

postgresTest(
  'whatever the server prints is spelled as an equal value, which it stores unchanged',
  async ({ world }) => {
    const cases = [
      ['interval', intervals, ['"1 day"', '"P1D"', '{"days":1}']],
      ['interval', fc.integer().map((ms) => `${ms} milliseconds`), ['"0:15:00"', '"1 02:00:00"', '90']],
      ['numeric', fc.oneof(fc.double().map(String), fc.constant('NaN')), ['1.5', '"1.5"']],
      ['float8', fc.double().map((number) => String(number + 0)), ['1.5']],
      ['bool', fc.boolean(), ['true', '"f"', '1']],
      ['text[]', listsOf(words), ['["a"]', '"{a}"']],
      ['bool[]', listsOf(fc.boolean()), ['[true]', '[]']],
      ['bytea[]', listsOf(fc.uint8Array().map((bytes) => Buffer.from(bytes))), ['["AQ=="]', '"{}"']],
      ['timestamptz[]', listsOf(instants), ['["2026-01-31T00:00:00.000Z"]']],
    ];
    for (const [name, values, examples] of cases) {
      const type = typeOf(name);
      const property = fc.asyncProperty(values, fc.constantFrom(...examples), async (given, json) => {
        const [{ output }] = await world.query(`SELECT format('%s', ?::${name}) AS output`, [given]);
        const cell = cellOf(name, output);
        const value = type.spell(cell, { examples: [parseJson(json)], bare: false });
        expect(type.match(bareValue(bareBytes(value)), cell)).toBeDefined();
        const saved = Buffer.from(type.toCell({ value, bare: false }), 'latin1').toString();
        expect(await world.query(`SELECT ?::${name} = ?::${name} AS same`, [saved, output])).toEqual([{ same: true }]);
      });
      await fc.assert(property, { seed: 18, numRuns: 100 });
    }
  },
);
