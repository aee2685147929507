import { type Bytes, showBytes, utf8 } from '../../../../shared/bytes.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { SqlType } from '../../../../shared/tables.ts';
import type { Value } from '../../codecs/codec.ts';
import { bareValue, listOf, type RedisValue } from '../held.ts';
import { type ColumnType, unfit } from './column-type.ts';
import { parseEpoch, wallText } from './moment.ts';

/** Each element is the server's text for it. */
type Elements = (Bytes | null | Elements)[];

const TOKEN = /"((?:[^"\\]|\\.)*)"|([^{},"\\]+)|[{},]/gsy;
const MOST_DIMENSIONS = 6;

/** Reads `{a,"b c",NULL}`. Bounds before it, as in `[0:1]={a,b}`, are dropped, as drivers do. */
function parseArray(text: string): Elements | undefined {
  const body = text.replace(/^(\[-?\d+:-?\d+\])+=/, '');
  if (!body.startsWith('{')) return undefined;
  const open: Elements[] = [];
  for (const { 0: token, 1: quoted, 2: plain, index } of body.matchAll(TOKEN)) {
    if (token === '{' && open.push([]) > MOST_DIMENSIONS) return undefined;
    if (token === '{' || token === ',') continue;
    const element = token === '}' ? open.pop() : plain === 'NULL' ? null : (plain ?? quoted?.replace(/\\(.)/gs, '$1'));
    if (open.length === 0) return index + 1 === body.length ? (element as Elements) : undefined;
    open.at(-1)?.push(element as Elements[number]);
  }
  return undefined;
}

function arrayText(elements: Elements): string {
  const write = (element: Elements[number]) => {
    if (element === null) return 'NULL';
    if (Array.isArray(element)) return arrayText(element);
    return /^(null)?$|[{},"\\ \t\n\r\v\f]/i.test(element) ? `"${element.replace(/["\\]/g, '\\$&')}"` : element;
  };
  return `{${elements.map(write).join(',')}}`;
}

/** Between the server's text for an element and its cell, where the two differ. */
function conversionsOf({ kind, flag, isPadded }: SqlType): Record<'read' | 'write', (text: Bytes) => string> {
  const same = (text: Bytes) => text;
  if (flag) return { read: (text) => (text === 't' ? '1' : '0'), write: (cell) => (cell === '1' ? 't' : 'f') };
  if (kind === 'binary') {
    return {
      read: (text) => Buffer.from(text.slice(2), 'hex').toString('latin1'),
      write: (cell) => `\\x${Buffer.from(cell, 'latin1').toString('hex')}`,
    };
  }
  if (kind !== 'timestamp') return { read: isPadded ? (text) => text.replace(/ +$/, '') : same, write: same };
  const write = (cell: Bytes) => {
    const moment = parseEpoch(cell, 0);
    return moment ? `${wallText(moment.nanos, 6)}+00` : cell;
  };
  return { read: same, write };
}

/** Equal to a list, or to the server's text for one, whose elements are equal in order, each by its own type. */
export function arrayType(element: SqlType, type: ColumnType): ColumnType {
  const { read, write } = conversionsOf(element);
  const cellOf = (text: Bytes) => read(text) as Bytes;
  /** A list inside a list is another dimension, unless the elements are documents. */
  const rowOf = (value: Value) => (Array.isArray(value) && element.kind !== 'json' ? value : undefined);
  const held = (value: Value): RedisValue => ({ value, bare: false });
  const literalOf = (value: Value | undefined) => (typeof value === 'string' ? parseArray(utf8(value)) : undefined);

  const matches = (list: Value[], stored: Elements): boolean =>
    list.length === stored.length &&
    stored.every((each, at) => {
      const value = list[at] ?? null;
      if (Array.isArray(each)) return Array.isArray(value) && matches(value, each);
      if (each === null) return value === null;
      return (value !== null || element.kind === 'json') && type.match(held(value), cellOf(each)) !== undefined;
    });

  const toElements = (list: Value[]): Elements =>
    list.map((value) => {
      const row = rowOf(value);
      return row ? toElements(row) : value === null ? null : (write(type.toCell(held(value))) as Bytes);
    });

  /** The server's text for an element is also one way to hold it, but for bytes. */
  const fromLiteral = (elements: Elements): Value[] =>
    elements.map((each) => {
      if (each === null || Array.isArray(each)) return each && fromLiteral(each);
      if (element.kind === 'binary') return new Uint8Array(Buffer.from(cellOf(each), 'latin1'));
      return element.kind === 'json'
        ? (type.spell(each, { examples: [], bare: false }) ?? null)
        : bareValue(each).value;
    });

  function heldList(value: Value): Value[] | undefined {
    const literal = literalOf(value);
    return literal ? fromLiteral(literal) : listOf(value);
  }

  return {
    match({ value }, cell) {
      if (typeof value === 'string' && utf8(value) === cell) return 'same';
      const [list, stored] = [heldList(value), parseArray(cell)];
      return list && stored && matches(list, stored) ? 'elements' : undefined;
    },
    toCell({ value }) {
      const list = heldList(value);
      if (!list) throw unfit(msg('mapping.notMemberList'));
      return arrayText(toElements(list)) as Bytes;
    },
    spell(cell, { examples }) {
      const stored = parseArray(cell);
      if (!stored || literalOf(examples[0])) return showBytes(cell);
      const leaves = (list: Value[]): Value[] =>
        list.flatMap((value) => (rowOf(value) ? leaves(value as Value[]) : [value]));
      const inner = leaves(examples.flatMap((value) => listOf(value) ?? [])).filter((value) => value !== null);
      const spellAll = (elements: Elements): Value[] | undefined => {
        const values = elements.map((each) =>
          Array.isArray(each)
            ? spellAll(each)
            : each === null
              ? null
              : type.spell(cellOf(each), { examples: inner, bare: false }),
        );
        return values.every((value) => value !== undefined) ? values : undefined;
      };
      return spellAll(stored);
    },
    show: showBytes,
  };
}
