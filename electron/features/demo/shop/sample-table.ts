import type { ChainableCommander } from 'ioredis';
import type { MappingSettings } from '../../../../shared/settings/mapping.ts';

/** One table of the shop with its side in Redis, drift included. */
export interface SampleTable<Row extends object = object> {
  /** Absent where the user is left something to discover. */
  mapping?: { name: string; settings: Omit<MappingSettings, 'table'> };
  rows(): Row[];
  /** Absent for a table that is cached only inside another's records. */
  fillRedis?(redis: ChainableCommander, rows: Row[]): void;
}

/** Drift is planted only up to this id and traffic keeps above it, so that traffic never mends what there is to find. */
export const LAST_PLANTED_ID = 1000;

export const HOUR = 3_600_000;

export const idsUpTo = (last: number, first = 1): number[] =>
  Array.from({ length: last - first + 1 }, (_, index) => first + index);

/** `count` planted ids, `step` apart. */
export const plantedIds = (first: number, step: number, count: number): number[] =>
  idsUpTo(count).map((place) => first + (place - 1) * step);

/** Looks random and is the same on every run: from 0 up to, but not including, `limit`. */
export const scatter = (id: number, limit: number): number =>
  (Math.imul(id ^ Math.imul(id, id + limit), 0x9e3779b1) >>> 8) % limit;

export const pick = <Item>(id: number, items: readonly Item[]): Item => items[scatter(id, items.length)] as Item;

/** A moment in the last month, at least an hour ago. */
export const lately = (id: number): Date => new Date(Date.now() - HOUR - scatter(id, 2_592_000) * 997);

export const money = (cents: number): string => (cents / 100).toFixed(2);
