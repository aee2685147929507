import { LosslessNumber } from 'lossless-json';
import { type Bytes, textOf } from '../../../shared/bytes.ts';
import type { MappingSettings } from '../../../shared/settings/mapping.ts';
import { attempt, type Value } from '../../model/codecs/codec.ts';
import { decode } from '../../model/codecs/decode.ts';
import { parseJson } from '../../model/codecs/json.ts';
import { bareValue, type RedisValue } from '../../model/mapping/held.ts';
import { showName } from '../../model/mapping/name-encoding.ts';
import { unpackItems } from '../../model/mapping/shapes/collection.ts';
import { parsedText, withMember } from '../../model/mapping/shapes/document-tree.ts';
import { pairsOf } from '../../model/mapping/shapes/hash.ts';
import { itemsOfMap } from '../../model/mapping/shapes/items.ts';
import type { Stored } from '../../model/mapping/shapes/shape.ts';
import { isNotFoundMarker, isTypeMarker, unwrapped } from '../../model/mapping/wrappers/index.ts';
import type { Source } from './sources.ts';
import { mostly } from './tally.ts';
import { encodingToName } from './value-encoding.ts';

/** The name under which a record that is one value holds it. */
export const WHOLE = '';
const MAX_PATH_DEPTH = 3;
const MAX_FIELDS = 300;
/** The most items that a sampled list is read to. */
export const MAX_ITEMS = 1000;

export type Fields = Map<string, RedisValue>;

/** One way to look into a source's records before any table is chosen. */
export interface Contents {
  layout: MappingSettings['layout'];
  isSingle: boolean;
  /** Only a JSON column could hold such a single value. */
  needsJson?: boolean;
  encoding: { field?: string; value?: string };
  /** Empty for a record that cannot be read. */
  fieldsOf(stored: Stored): Fields;
}

function heldIn(raw: Bytes, chain: string | undefined): RedisValue {
  const content = attempt(() => decode(raw, chain).content) ?? { kind: 'bytes', bytes: raw };
  return content.kind === 'bytes' ? bareValue(content.bytes) : { value: unwrapped(content.value) ?? null, bare: false };
}

/** A value without its wrappers, and parsed if it is the JSON text of a document or a list. */
export function structureIn(value: Value): Value {
  const inner = unwrapped(value) ?? null;
  return typeof inner === 'string' ? (unwrapped(parsedText(inner)) ?? null) : inner;
}

function documentIn(raw: Bytes, chain: string | undefined): Value | undefined {
  if (isNotFoundMarker(raw)) return null;
  const content = attempt(() => decode(raw, chain).content);
  const value = content?.kind === 'bytes' ? textOf(content.bytes) : content?.value;
  const root = typeof value === 'string' ? attempt(() => parseJson(value)) : value;
  return root && structureIn(root);
}

/** A map by id or by index, which stands for a list. */
const isKeyedList = (value: Value): value is Map<string, Value> =>
  value instanceof Map &&
  value.size > 0 &&
  [...value.keys()].every((name) => isTypeMarker(name) || /^(?:\[?\d+\]?|[\da-f-]{32,36})$/i.test(name)) &&
  [...value.keys()].some((name) => !isTypeMarker(name));

/** The members of a document by their dotted names, those that hold others too. */
export function fieldsIn(branch: Value | undefined, into: Fields = new Map(), path: string[] = []): Fields {
  const isTuple = Array.isArray(branch) && path.length === 0;
  const entries = isTuple
    ? branch.map((item, at) => [String(at), item] as const)
    : branch instanceof Map
      ? [...branch]
      : [];
  if (path.length >= MAX_PATH_DEPTH || (path.length > 0 && isKeyedList(branch ?? null))) return into;
  const members = entries
    .map(([name, member]) => [name, isTypeMarker(name) ? undefined : unwrapped(member)] as const)
    .slice(0, Math.max(0, MAX_FIELDS - into.size));
  for (const [name, value] of members)
    if (value !== undefined) into.set([...path, name].join('.'), { value, bare: false });
  for (const [name, value] of members) fieldsIn(value, into, [...path, name]);
  return into;
}

/** The items of a list, each by its fields; undefined if it is no list. A whole value may be ids joined by commas. */
export function itemsIn(value: Value, isWhole = false): Fields[] | undefined {
  const list = structureIn(value);
  const ids =
    isWhole && typeof list === 'string' && /^[\w-]+(?:, ?[\w-]+)+$/.test(list) ? list.split(/, ?/) : undefined;
  const items = Array.isArray(list) ? list : isKeyedList(list) ? itemsOfMap(list) : ids;
  return items?.slice(0, MAX_ITEMS).map((each) => {
    const item = structureIn(each);
    return item instanceof Map || Array.isArray(item)
      ? fieldsIn(item)
      : new Map([[WHOLE, { value: item, bare: false }]]);
  });
}

function hashContents(hashes: Map<Bytes, Bytes>[]): Contents {
  const field = encodingToName(hashes.flatMap((hash) => [...hash.keys()]));
  const value = encodingToName(hashes.flatMap((hash) => [...hash.values()]));
  const fieldsOf = (stored: Stored): Fields => {
    const own = Array.from(pairsOf(stored), ([name, raw]) => [showName(name, field), heldIn(raw, value)] as const);
    // Fields such as `category.name` also make up the member that they were spread from.
    const spread = own
      .filter(([name]) => name.includes('.'))
      .reduce<Value>((tree, [name, held]) => withMember(tree, name.split('.'), held.value), new Map());
    const members = Array.from(
      spread as Map<string, Value>,
      ([name, member]) => [name, { value: member, bare: false }] as const,
    );
    return new Map([...members, ...own].filter(([name]) => !isTypeMarker(name.slice(name.lastIndexOf('.') + 1))));
  };
  return { layout: 'hash', isSingle: false, encoding: { field, value }, fieldsOf };
}

function collectionContents(layout: 'list' | 'set', probe: Source['probe']): Contents {
  const value = encodingToName(probe.flatMap(({ stored }) => unpackItems(stored)));
  const fieldsOf = (stored: Stored): Fields =>
    new Map([[WHOLE, { value: unpackItems(stored).map((raw) => heldIn(raw, value).value), bare: false }]]);
  return { layout, isSingle: true, encoding: { value }, fieldsOf };
}

function scoreIn(stored: Stored): Fields {
  const score = Number(stored);
  return new Map(Number.isFinite(score) ? [[WHOLE, { value: new LosslessNumber(String(score)), bare: false }]] : []);
}

export function contentsOf({ layout, probe }: Source): Contents[] {
  if (layout === 'hash') return [hashContents(probe.map(({ stored }) => pairsOf(stored)))];
  if (layout === 'list' || layout === 'set') return [collectionContents(layout, probe)];
  if (layout === 'zset-member') return [{ layout, isSingle: true, encoding: {}, fieldsOf: scoreIn }];

  const values = probe.map(({ stored }) => stored as Bytes);
  const value = encodingToName(values);
  const single: Contents = {
    layout,
    isSingle: true,
    encoding: { value },
    fieldsOf: (stored) => new Map([[WHOLE, heldIn(stored as Bytes, value)]]),
  };
  // Cached misses say nothing about what a hit looks like.
  const roots = values.map((raw) => documentIn(raw, value)).filter((root) => root !== null);
  // A query's result holds its one row in a list.
  const isOneRow = roots.every((root) => Array.isArray(root) && root.length <= 1);
  const rowIn = (root: Value | undefined) => (isOneRow && Array.isArray(root) ? structureIn(root[0] ?? null) : root);
  const isDocument = (root: Value | undefined) => root instanceof Map && !isKeyedList(root);
  if (
    !mostly(
      roots.map(rowIn).filter((root) => root !== null),
      isDocument,
    )
  )
    return [single];
  const documents: Contents = {
    layout: layout === 'string' ? 'json' : layout,
    isSingle: false,
    encoding: { value: value === 'json' ? undefined : value },
    fieldsOf: (stored) => fieldsIn(rowIn(documentIn(stored as Bytes, value)) ?? undefined),
  };
  return isOneRow ? [single, documents] : [documents, { ...single, needsJson: true }];
}
