import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { utf8 } from '../../../shared/bytes.ts';
import { parseType } from '../../stores/sql/mysql/column-types.ts';
import { Identity } from './identity.ts';
import { Zone } from './zone.ts';

const columns = Object.entries({
  id: 'bigint',
  name: 'varchar(40)',
  day: 'date',
  hour: 'datetime',
  uid: 'binary(16)',
}).map(([name, declared]) => ({ name, declared, type: parseType(declared) }));
const identityOf = (key: string) =>
  new Identity({ key }, { name: 't', columns, uniqueKeys: [], isView: true }, new Zone('UTC'));

const PLACEHOLDERS = ['{id}', '{name}', '{day}', '{day:yyyyMMdd}', '{hour:yyyyMMddHH}', '{uid}'];

test('any template is understood or refused with a reason', async () => {
  const pieces = fc.constantFrom(...PLACEHOLDERS, '{day:', '{hour:', 'yyyy', 'MM', 'dd', 'id', ..."{}:'*[\\ q서");
  const property = fc.property(fc.string({ unit: pieces }), (template) => {
    try {
      identityOf(template).idsOf({ key: utf8(template) });
    } catch (error) {
      expect(error).toMatchObject({ code: 'invalid' });
    }
  });
  await fc.assert(property, { seed: 9, numRuns: 3000 });
});

test('a key is read only as ids that spell that very key', async () => {
  const CELLS = [
    '7',
    '-1',
    '007',
    '1e3',
    '20260131',
    '20260230',
    '2026-01-31',
    '2026013109',
    'ann',
    ':',
    '',
    ' ',
    '서',
  ];
  const cells = fc.oneof(fc.string({ unit: fc.constantFrom(...CELLS), maxLength: 2 }), fc.uuid());
  const placeholders = fc.uniqueArray(fc.constantFrom(...PLACEHOLDERS), {
    minLength: 1,
    maxLength: 2,
    selector: (text) => text[1],
  });
  let read = 0;
  const property = fc.property(placeholders, fc.tuple(cells, cells), (parts, texts) => {
    const identity = identityOf(`k:${parts.join(':')}`);
    const key = utf8(`k:${texts.slice(0, parts.length).join(':')}`);
    for (const id of identity.idsOf({ key })) {
      read++;
      expect(identity.refOf(id)).toEqual({ key });
    }
  });
  await fc.assert(property, { seed: 9, numRuns: 3000 });
  expect(read).toBeGreaterThan(100);
});
