import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { attempt } from './codec.ts';
import { parseJson, spliceJson, stringifyJson } from './json.ts';

test('digits, order and every name survive', () => {
  const text = '{"id":1281148133983686752,"price":22.00,"10":1,"2":-0,"__proto__":{"a":1E+400}}';
  expect(stringifyJson(parseJson(text))).toBe(text);
});

test('exactly what is JSON is accepted, and printed as JSON.stringify prints it', async () => {
  const pieces = fc.array(fc.constantFrom(...'{}[],:"\\ \n01-.eau', 'true', 'null', '"a"', '\0'), { maxLength: 7 });
  await fc.assert(
    fc.property(
      fc.oneof(
        fc.json({ stringUnit: 'binary' }),
        pieces.map((each) => each.join('')),
      ),
      (text) => {
        const value = attempt(() => parseJson(text));
        if (value === undefined) expect(() => JSON.parse(text)).toThrow();
        else expect(JSON.parse(stringifyJson(value, 2))).toEqual(JSON.parse(text));
      },
    ),
    { seed: 4, numRuns: 2000 },
  );
  const nested = { a: [1, {}, []], b: { c: null } };
  expect(stringifyJson(parseJson(JSON.stringify(nested)), 2)).toBe(JSON.stringify(nested, null, 2));
});

test('an error says where', () => expect(() => parseJson('{"a":1 "b"}')).toThrow('expected "," or "}" at character 8'));

test.each([
  ['{ "a" : 1.00, "b":"\\u00e9" }', ['a'], '2', '{ "a" : 2, "b":"\\u00e9" }'],
  ['{"p":["java.math.BigDecimal",1.5]}', ['p', 1], '2', '{"p":["java.math.BigDecimal",2]}'],
  ['{\n  "a": 1\n}', ['b'], '2', '{\n  "a": 1,\n  "b": 2\n}'],
  ['{"a": 1}', ['b'], '2', '{"a": 1, "b": 2}'],
  ['{}', ['a', 'b'], '2', '{"a":{"b":2}}'],
  ['{"a":null}', ['a', 'b'], '2', '{"a":{"b":2}}'],
  ['{"a":1,"a":2}', ['a'], '3', '{"a":1,"a":3}'],
  ['{"a":1,"b":0,"a":2}', ['a'], undefined, '{"b":0}'],
  ['{ "a":1 }', ['a'], undefined, '{ }'],
  ['[1, 2, 3]', [1], undefined, '[1, 3]'],
  ['{"a":1}', ['b', 'c'], undefined, '{"a":1}'],
])('a splice of %j at %j leaves the rest', (text, path, json, result) => {
  expect(spliceJson(text, [{ path, json }])).toBe(result);
});

test('a splice does not overwrite a parent of another kind', () => {
  expect(() => spliceJson('{"a":1}', [{ path: ['a', 'b'], json: '2' }])).toThrow('not an object');
});

test('splices agree with editing the parsed object', async () => {
  const name = fc.constantFrom('a', 'b', '10', '"', '');
  const edits = fc.array(fc.tuple(name, fc.option(fc.json(), { nil: undefined, freq: 2 })));
  await fc.assert(
    fc.property(fc.dictionary(name, fc.jsonValue()), fc.nat(2), edits, (object, indent, changes) => {
      const text = JSON.stringify(object, null, indent);
      const expected = JSON.parse(text);
      for (const [member, json] of changes) expected[member] = json && JSON.parse(json);
      const spliced = spliceJson(
        text,
        changes.map(([member, json]) => ({ path: [member], json })),
      );
      expect(JSON.parse(spliced)).toEqual(expected);
    }),
    { seed: 5 },
  );
});
