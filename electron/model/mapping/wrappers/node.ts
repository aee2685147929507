import { LosslessNumber } from 'lossless-json';
import { attempt, type Value } from '../../codecs/codec.ts';
import { parseJson } from '../../codecs/json.ts';
import { flattened, hasOnly, type Members, membersOf, names, type Wrapper, type Wrappers } from './wrapper.ts';

/** `JSON.stringify` of a `Buffer`. */
function bufferOf(value: Value): Uint8Array | undefined {
  const data = value instanceof Map && value.size === 2 && value.get('type') === 'Buffer' && value.get('data');
  if (!Array.isArray(data)) return undefined;
  const bytes = data.map((item) => (item instanceof LosslessNumber ? Number(item.value) : -1));
  return bytes.every((byte) => byte === (byte & 255)) ? Uint8Array.from(bytes) : undefined;
}

const isMilliseconds = (value: Value | undefined) => value instanceof LosslessNumber && /^\d{13}$/.test(value.value);

/** Keyv writes a buffer as `:base64:…`, and so doubles the colon that begins any other string. */
function withoutKeyvEscapes(value: Value): Value {
  if (Array.isArray(value)) return value.map(withoutKeyvEscapes);
  if (value instanceof Map) return new Map(Array.from(value, ([name, item]) => [name, withoutKeyvEscapes(item)]));
  if (typeof value !== 'string' || !value.startsWith(':')) return value;
  return value.startsWith(':base64:') ? new Uint8Array(Buffer.from(value.slice(8), 'base64')) : value.slice(1);
}

/** Keyv, which cache-manager and NestJS store through. An entry that never expires may have only its value. */
const keyvEntry: Wrapper = (entry) => {
  const [value = null, expires] = [entry.get('value'), entry.get('expires')];
  const isEntry =
    entry.size === 1
      ? value instanceof Map || Array.isArray(value)
      : entry.size === 2 && (expires === null || isMilliseconds(expires));
  return isEntry ? withoutKeyvEscapes(value) : undefined;
};

const CACHIFIED = names('createdTime ttl swr traceId');
const cachifiedEntry: Wrapper = (entry) => {
  const metadata = membersOf(entry.get('metadata'));
  const isEntry = entry.size === 2 && isMilliseconds(metadata.get('createdTime')) && hasOnly(metadata, CACHIFIED);
  return isEntry ? entry.get('value') : undefined;
};

const BENTOCACHE = names('value createdAt logicalExpiration tags');
const bentocacheEntry: Wrapper = (entry) => (hasOnly(entry, BENTOCACHE) ? entry.get('value') : undefined);

const SUPERJSON = names('values referentialEqualities v');
const superjson: Wrapper = (entry) => {
  const meta = entry.get('meta');
  return entry.size === 2 && meta instanceof Map && meta.size && hasOnly(meta, SUPERJSON)
    ? entry.get('json')
    : undefined;
};

const SEQUELIZE = names('dataValues _previousDataValues uniqno _changed _options isNewRecord');
/** An instance that was serialized without its `toJSON`. Its included relations are among its values too. */
const sequelizeModel: Wrapper = (model) => {
  const values = model.get('dataValues');
  return values instanceof Map ? flattened(model, new Set([...SEQUELIZE, ...values.keys()]), values) : undefined;
};

const TYPEORM = names('identifier query time duration result');
const SELECTED = /[`"](\w+)[`"]\.[`"](\w+)[`"] AS [`"](\w+)[`"]/g;

/** The raw rows of a query. Where they come from one table, `Product_name` is its column `name` again. */
const typeOrmResult: Wrapper = (entry) => {
  const [query, result] = [entry.get('query'), entry.get('result')];
  if (!hasOnly(entry, TYPEORM) || typeof result !== 'string' || !isMilliseconds(entry.get('time'))) return undefined;
  const rows = attempt(() => parseJson(result));
  const selected = typeof query === 'string' ? [...query.matchAll(SELECTED)] : [];
  if (!Array.isArray(rows) || new Set(selected.map(([, table]) => table)).size !== 1) return rows;
  const columns = new Map(selected.map(([, , column, alias]) => [alias, column]));
  const renamed = (row: Members) => new Map(Array.from(row, ([name, cell]) => [columns.get(name) ?? name, cell]));
  return rows.map((row) => (row instanceof Map ? renamed(row) : row));
};

export const NODE: Wrappers = {
  byMember: {
    data: bufferOf,
    value: keyvEntry,
    metadata: cachifiedEntry,
    logicalExpiration: bentocacheEntry,
    json: superjson,
    _previousDataValues: sequelizeModel,
    duration: typeOrmResult,
  },
};
