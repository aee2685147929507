import { itemAt } from '../../../shared/batches.ts';
import type { Bytes } from '../../../shared/bytes.ts';
import type { Action, ChangeView } from '../../../shared/changes.ts';
import type { RecordRef, Shown } from '../../../shared/findings.ts';
import { firstItems } from '../../../shared/pairs.ts';
import { showValue } from '../../model/mapping/held.ts';
import type { Mapping } from '../../model/mapping/mapping.ts';
import type { Row, Stored } from '../../model/mapping/shapes/shape.ts';
import type { Id } from '../../model/mapping/template.ts';
import { expireField, type FieldExpiry, readFieldExpiries } from '../../stores/redis/field-expiries.ts';
import type { GuardedChange } from '../../stores/redis/guarded-change.ts';
import { layoutNamed } from '../../stores/redis/layouts/index.ts';
import type { RedisStore } from '../../stores/redis/store.ts';
import { hasFieldExpiry } from '../../stores/redis/version.ts';
import type { RedisChange } from './change.ts';

/** A record as it was read and as it is to be. Null is absent. */
export interface RecordStates {
  ref: RecordRef;
  id: Id;
  row: Row | null;
  before: Stored | null;
  after: Stored | null;
  /** Of the key, as read: null is no expiry, and undefined no key. */
  ttlMs: number | null | undefined;
  /** When a key whose record is removed would have expired. Removing its last member removes its expiry too. */
  expiresAt: number | undefined;
  /** Of the hash fields that are removed. Noted just before the change is recorded. */
  fieldExpiries: FieldExpiry[] | undefined;
}

/** A change to a record of a mapping. Its guard, its way back and its view all follow from the two states. */
export class RecordChange implements RedisChange {
  readonly side = 'redis';
  readonly mapping: Mapping;
  readonly states: RecordStates;

  constructor(mapping: Mapping, states: RecordStates) {
    this.mapping = mapping;
    this.states = states;
  }

  get action(): Action {
    return this.states.after === null ? 'evict' : 'write';
  }

  get forward(): GuardedChange {
    const { ref, before, after } = this.states;
    const forward = this.#guarded(before, after);
    const ttlMs = this.#ttlAfter;
    if (ttlMs && !this.#hadKey) forward.writes.push(['PEXPIRE', ref.key, ttlMs]);
    // The guard of a new member also holds if the key that it shares has meanwhile lost its last one, or expired.
    else if (ttlMs && before === null) forward.ttlMsIfNew = ttlMs;
    return forward;
  }

  get backward(): GuardedChange {
    const { ref, before, after, expiresAt, fieldExpiries = [] } = this.states;
    const backward = this.#guarded(after, before);
    for (const expiry of fieldExpiries) backward.writes.push(expireField(ref.key, expiry));
    return { ...backward, expiresAt };
  }

  get basis(): RedisChange['basis'] {
    const { ref, id, row, after } = this.states;
    const { settings, isSingleRow, bindings } = this.mapping;
    // No lock keeps related rows as they were, and none is needed to evict their copy.
    if (settings.rows || settings.query || (!isSingleRow && after === null)) return undefined;
    const isCacheEviction =
      after === null && settings.truth === 'sql' && settings.coverage !== 'full' && ref.member === undefined;
    return {
      id,
      row: isSingleRow ? row : (row?.slice(0, bindings.columns.length) ?? null),
      essential: !isCacheEviction,
    };
  }

  get view(): ChangeView {
    const { mapping, states } = this;
    const { label, memberLabel } = mapping.identity.labelOf(states.ref);
    return {
      mapping: mapping.name,
      key: label,
      member: memberLabel,
      action: this.action,
      // Engines seldom look at it.
      get fields() {
        return changedFields(mapping, states);
      },
      ttl: {
        before: this.#hadKey ? states.ttlMs : undefined,
        after: states.after !== null || states.ref.member !== undefined ? this.#ttlAfter : undefined,
      },
    };
  }

  get #hadKey(): boolean {
    const { ref, before, ttlMs } = this.states;
    return ref.member === undefined ? before !== null : ttlMs !== undefined;
  }

  get #ttlAfter(): number | null | undefined {
    return this.#hadKey ? this.states.ttlMs : this.mapping.newKeyTtlMs;
  }

  #guarded(from: Stored | null, to: Stored | null): GuardedChange {
    const { ref } = this.states;
    const layout = layoutNamed(this.mapping.settings.layout);
    return { key: ref.key, checks: layout.checks(ref, from), writes: layout.writes(ref, from, to) };
  }
}

function removedFields({ mapping, states: { ref, before, after } }: RecordChange): Bytes[] {
  if (mapping.settings.layout === 'hash-field') return after === null && ref.member !== undefined ? [ref.member] : [];
  if (!Array.isArray(before)) return [];
  const kept = new Set(Array.isArray(after) ? firstItems(after) : []);
  return firstItems(before).filter((field) => !kept.has(field));
}

/** Reads the expiries of the hash fields that changes remove, so that undo does not bring a field back for good. */
export async function noteFieldExpiries(redis: RedisStore, changes: RedisChange[]): Promise<void> {
  const removals = (hasFieldExpiry(redis) ? changes : [])
    .filter((change) => change instanceof RecordChange)
    .map((change) => ({ states: change.states, key: change.states.ref.key, fields: removedFields(change) }))
    .filter(({ fields }) => fields.length > 0);
  for (const [at, expiries] of (await readFieldExpiries(redis, removals)).entries()) {
    if (expiries.length > 0) itemAt(removals, at).states.fieldExpiries = expiries;
  }
}

function shownFields({ shape }: Mapping, stored: Stored | null): Map<string, Shown> {
  const fields = new Map<string, Shown>();
  const opened = stored === null ? undefined : shape.open(stored);
  for (const { name, held } of opened?.slots.values() ?? []) fields.set(name, showValue(held.value));
  for (const { name, show } of opened?.extras ?? []) fields.set(name, show());
  for (const [{ name }, value] of opened?.related ?? [])
    if (value !== undefined) fields.set(name || '[]', showValue(value));
  return fields;
}

function changedFields(mapping: Mapping, states: RecordStates): ChangeView['fields'] {
  const [before, after] = [shownFields(mapping, states.before), shownFields(mapping, states.after)];
  const names = [...new Set([...before.keys(), ...after.keys()])].filter(
    (name) => before.get(name) !== after.get(name),
  );
  return names.map((name) => ({ name, before: before.get(name), after: after.get(name) }));
}
