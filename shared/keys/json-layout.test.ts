import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { indentJson, jsonProblem, spaceLike } from './json-layout.ts';

const edit = (json, from, to) => spaceLike(indentJson(json).replace(from, to), json);

test('editing one member keeps every other digit, escape and the order of members', () => {
  const json = '{"id":1281148133983686752,"price":22.00,"10":1,"2":2,"e":"\\u00e9 {,}","e":1E+2}';
  expect(indentJson(json)).toContain('\n  "id": 1281148133983686752,\n  "price": 22.00,\n  "10": 1,\n  "2": 2,');
  expect(edit(json, '"10": 1', '"10": 7')).toBe(json.replace('"10":1', '"10":7'));
});

test("what is added is spaced as the application's own members are", () => {
  expect(edit('{"a": 1, "b": [1, 2]}', '"a": 1,', '"a": 1,\n"new":{"x":[]},')).toBe(
    '{"a": 1, "new": {"x": []}, "b": [1, 2]}',
  );
  expect(edit('{\r\n\t"a": 1,\r\n\t"b": 2\r\n}\n', '"b": 2', '"b": 2, "c": 3')).toBe(
    '{\r\n\t"a": 1,\r\n\t"b": 2,\r\n\t"c": 3\r\n}\n',
  );
});

test('a document that is left alone comes back byte for byte, and an edited one means what was typed', async () => {
  const document = fc
    .tuple(fc.jsonValue(), fc.constantFrom(0, 1, '\t'))
    .map(([value, indent]) => JSON.stringify([value], null, indent));
  const property = fc.property(document, document, (json, other) => {
    expect(spaceLike(indentJson(json), json)).toBe(json);
    expect(indentJson(json)).toBe(JSON.stringify(JSON.parse(json), null, 2));
    expect(JSON.parse(spaceLike(other, json))).toEqual(JSON.parse(other));
  });
  await fc.assert(property, { seed: 7 });
});

test('text that is not JSON is named as such, and repeated names are JSON', () => {
  expect(jsonProblem('{"a":1,}')).toMatch(/position/);
  expect(jsonProblem('{"a":1,"a":2}')).toBeUndefined();
});
