import { LosslessNumber } from 'lossless-json';
import { type Bytes, textOf } from '../../shared/bytes.ts';
import type { MappingSettings } from '../../shared/settings/mapping.ts';
import { attempt, type Value } from '../codecs/codec.ts';
import { decode } from '../codecs/decode.ts';
import { wrappedValue } from '../codecs/jackson.ts';
import { parseJson } from '../codecs/json.ts';
import { bareValue, type Held } from '../mapping/held.ts';
import { showName } from '../mapping/name-encoding.ts';
import { pairsOf } from '../mapping/shapes/hash.ts';
import type { Stored } from '../mapping/shapes/shape.ts';
import { isTypeMarker } from '../mapping/wrappers/index.ts';
import type { Source } from './sources.ts';
import { mostly } from './tally.ts';
import { encodingToName } from './value-encoding.ts';

/** The name under which a record that is one value holds it. */
export const WHOLE = '';
const MAX_PATH_DEPTH = 3;
const MAX_FIELDS = 300;

export type Fields = Map<string, Held>;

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

function unwrapped(value: Value): Value {
  const inner = wrappedValue(value);
  return inner === undefined ? value : inner;
}

function heldIn(raw: Bytes, chain: string | undefined): Held {
  const content = attempt(() => decode(raw, chain).content) ?? { kind: 'bytes', bytes: raw };
  return content.kind === 'bytes' ? bareValue(content.bytes) : { value: unwrapped(content.value), bare: false };
}

function documentIn(raw: Bytes, chain: string | undefined): Value | undefined {
  const content = attempt(() => decode(raw, chain).content);
  const value = content?.kind === 'bytes' ? textOf(content.bytes) : content?.value;
  const root = typeof value === 'string' ? attempt(() => parseJson(value)) : value;
  return root && unwrapped(root);
}

function flatten(branch: Value | undefined, into: Fields, path: string[] = []): Fields {
  if (!(branch instanceof Map) || path.length >= MAX_PATH_DEPTH) return into;
  const members = [...branch].filter(([name]) => !isTypeMarker(name)).slice(0, Math.max(0, MAX_FIELDS - into.size));
  for (const [name, member] of members) into.set([...path, name].join('.'), { value: unwrapped(member), bare: false });
  for (const [name, member] of members) flatten(unwrapped(member), into, [...path, name]);
  return into;
}

function hashContents(hashes: Map<Bytes, Bytes>[]): Contents {
  const field = encodingToName(hashes.flatMap((hash) => [...hash.keys()]));
  const value = encodingToName(hashes.flatMap((hash) => [...hash.values()]));
  const fieldsOf = (stored: Stored): Fields =>
    new Map(Array.from(pairsOf(stored), ([name, raw]) => [showName(name, field), heldIn(raw, value)]));
  return { layout: 'hash', isSingle: false, encoding: { field, value }, fieldsOf };
}

function scoreIn(stored: Stored): Fields {
  const score = Number(stored);
  return new Map(Number.isFinite(score) ? [[WHOLE, { value: new LosslessNumber(String(score)), bare: false }]] : []);
}

export function contentsOf({ layout, probe }: Source): Contents[] {
  if (layout === 'hash') return [hashContents(probe.map(({ stored }) => pairsOf(stored)))];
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
  if (!mostly(roots, (root) => root instanceof Map)) return [single];
  const documents: Contents = {
    layout: layout === 'string' ? 'json' : layout,
    isSingle: false,
    encoding: { value: value === 'json' ? undefined : value },
    fieldsOf: (stored) => flatten(documentIn(stored as Bytes, value), new Map()),
  };
  return [documents, { ...single, needsJson: true }];
}
