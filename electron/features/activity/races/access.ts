import type { Bytes } from '../../../../shared/bytes.ts';
import type { Monitored } from '../monitor.ts';

/** What a command does to one key, or to one field or member of it. */
export interface Access {
  key: Bytes;
  /** Absent when the whole key is meant. */
  part?: Bytes;
  effect:
    | 'read'
    /** Asks only whether it exists. */
    | 'check'
    /** Reads the first or last member of a sorted set. */
    | 'peek'
    /** Overwrites with `value`, whatever was there. */
    | 'set'
    /** Sets only if absent. */
    | 'claim'
    /** Changes what is there, creating the key if need be. */
    | 'change'
    /** Removes members of a sorted set. */
    | 'take'
    | 'delete'
    | 'expire';
  value?: Bytes;
  /** The TTL that the command gives the key. */
  lifetimeMs?: number;
  line: Monitored;
}

type Touch = Omit<Access, 'line' | 'key'> & { key?: Bytes };
type Reader = (args: Bytes[], line: Monitored) => Touch[];

const has = (args: Bytes[], option: RegExp): boolean => args.some((arg) => option.test(arg));
const pairs = (args: Bytes[]) => args.flatMap((first, index) => (index % 2 ? [] : [[first, args[index + 1]] as const]));

const onKey =
  (effect: Access['effect']): Reader =>
  ([key]) => [{ key, effect }];
const onKeys =
  (effect: Access['effect']): Reader =>
  (keys) =>
    keys.map((key) => ({ key, effect }));
const onPart =
  (effect: Access['effect']): Reader =>
  ([key, part]) => [{ key, part, effect }];
const onParts =
  (effect: Access['effect']): Reader =>
  ([key, ...parts]) =>
    parts.map((part) => ({ key, part, effect }));

/** `unit` is `EX`, `PX`, `EXAT` or `PXAT`, or the name of a command that is spelled likewise, such as `PEXPIREAT`. */
const lifetimeOf = (unit: string, amount: string | undefined, now: number): number =>
  Number(amount) * (/^p/i.test(unit) ? 1 : 1000) - (/at$/i.test(unit) ? now : 0);

const set: Reader = ([key, value, ...options], { at }) => {
  const unit = options.find((option) => /^[ep]x(at)?$/i.test(option));
  const lifetimeMs = unit ? lifetimeOf(unit, options[options.indexOf(unit) + 1], at) : undefined;
  const conditional = has(options, /^(get|ifd?(eq|ne))$/i);
  return [{ key, value, lifetimeMs, effect: has(options, /^nx$/i) ? 'claim' : conditional ? 'change' : 'set' }];
};

const setex: Reader = ([key, amount, value], { name, at }) => [
  { key, value, effect: 'set', lifetimeMs: lifetimeOf(name, amount, at) },
];

const expire: Reader = ([key, amount], { name, at }) => [
  { key, effect: 'expire', lifetimeMs: lifetimeOf(name, amount, at) },
];

const zadd: Reader = ([key, ...rest]) => {
  const options = rest.findIndex((arg) => !/^(nx|xx|gt|lt|ch|incr)$/i.test(arg));
  const effect = has(rest.slice(0, options), /^(nx|gt|lt|incr)$/i) ? 'change' : 'set';
  return pairs(rest.slice(options)).map(([value, part]) => ({ key, part, value, effect }));
};

const range: Reader = ([key, start, stop, ...options]) => {
  const limit = options.findIndex((option) => /^limit$/i.test(option));
  const byRank = !has(options, /^by(score|lex)$/i) && start === stop && (start === '0' || start === '-1');
  return byRank || (limit >= 0 && options[limit + 2] === '1') ? [{ key, effect: 'peek' }] : [];
};

const READERS = new Map(
  (
    [
      ['GET MGET', onKeys('read')],
      ['HGETALL', onKey('read')],
      ['HGET HMGET ZSCORE', onParts('read')],
      ['EXISTS', onKeys('check')],
      ['HEXISTS', onPart('check')],
      ['ZRANGE ZREVRANGE ZRANGEBYSCORE ZREVRANGEBYSCORE', range],
      ['SET', set],
      ['SETEX PSETEX', setex],
      ['MSET', (args) => pairs(args).map(([key, value]) => ({ key, value, effect: 'set' }))],
      ['HSET HMSET', ([key, ...rest]) => pairs(rest).map(([part, value]) => ({ key, part, value, effect: 'set' }))],
      ['ZADD', zadd],
      ['SETNX', onKey('claim')],
      ['INCR INCRBY INCRBYFLOAT DECR DECRBY APPEND GETSET SETBIT SADD LPUSH RPUSH PFADD XADD', onKey('change')],
      ['HINCRBY HINCRBYFLOAT HSETNX', onPart('change')],
      ['ZINCRBY', ([key, , part]) => [{ key, part, effect: 'change' }]],
      ['ZREM', onParts('take')],
      ['ZPOPMIN ZPOPMAX ZREMRANGEBYRANK ZREMRANGEBYSCORE', onKey('take')],
      ['DEL UNLINK GETDEL', onKeys('delete')],
      ['HDEL', onParts('delete')],
      ['EXPIRE PEXPIRE EXPIREAT PEXPIREAT', expire],
    ] satisfies [string, Reader][]
  ).flatMap(([names, reader]: [string, Reader]) => names.split(' ').map((name) => [name, reader] as const)),
);

export function accessesOf(line: Monitored): Access[] {
  const touches = READERS.get(line.name)?.(line.words.slice(1), line) ?? [];
  return touches.flatMap(({ key, ...touch }) => (key === undefined ? [] : [{ ...touch, key, line }]));
}

export const isRead = ({ effect }: Access): boolean => effect === 'read' || effect === 'check' || effect === 'peek';

export const overlap = (one: Access, other: Access): boolean =>
  one.part === undefined || other.part === undefined || one.part === other.part;
