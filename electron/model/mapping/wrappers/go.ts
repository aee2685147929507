import { LosslessNumber } from 'lossless-json';
import type { Value } from '../../codecs/codec.ts';
import { NOT_LOADED, names, type Wrapper, type Wrappers } from './wrapper.ts';

const HELD = names('String Int64 Int32 Int16 Uint32 Byte Float64 Float32 Bool Time V UUID Decimal Bytes');

/** `sql.NullString` and its kin, `gorm.DeletedAt`, and pgx's types, whose times may also be infinite. */
const nullable: Wrapper = (members) => {
  const valid = members.get('Valid');
  const size = String(members.get('InfinityModifier')) === '0' ? 3 : 2;
  if (typeof valid !== 'boolean' || members.size !== size) return undefined;
  const name = [...members.keys()].find((each) => HELD.has(each));
  return name && (valid ? members.get(name) : null);
};

const ZERO_TIME = '0001-01-01T00:00:00Z';

function isZero(value: Value): boolean {
  if (value instanceof Map) return [...value.values()].every(isZero);
  return value instanceof LosslessNumber ? value.value === '0' : !value || value === ZERO_TIME;
}

/** GORM leaves an association that was not preloaded as a struct of zero values. */
const zeroStruct: Wrapper = (members) =>
  (members.get('CreatedAt') ?? members.get('created_at')) === ZERO_TIME && isZero(members) ? NOT_LOADED : undefined;

export const GO: Wrappers = { byMember: { Valid: nullable, CreatedAt: zeroStruct, created_at: zeroStruct } };
