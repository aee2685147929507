import type { FieldDifference, ItemProblem } from '../../../shared/findings.ts';
import { labelled } from '../../../shared/messages/message.ts';
import { DecodeError, type Value } from '../codecs/codec.ts';
import { opaqueReason } from '../codecs/objects.ts';
import type { Binding, Bindings } from './bindings.ts';
import { showValue } from './held.ts';
import type { Mapping } from './mapping.ts';
import { firstMisplaced, type ItemPair, itemPath, memberPath, pairItems } from './related-items.ts';
import type { Relation } from './relations.ts';
import type { Opened, Row, Slot } from './shapes/shape.ts';
import { fieldName, showCell, showSlot } from './shown.ts';
import { assertDecoded } from './undecoded.ts';

/** A difference below a record's own fields. */
export interface RelatedDifference extends FieldDifference {
  table: string;
  relation: Relation;
  /** Absent for a `problem` with a whole item. */
  binding?: Binding;
  slot?: Slot;
}

/** A record that differs everywhere is as stale as one that differs here and there. */
export const MAX_DIFFERENCES = 100;

const showFields = (fields: [string, string | null | undefined][], isSingleValue: boolean): string =>
  isSingleValue ? (fields[0]?.[1] ?? 'NULL') : fields.map(([name, value]) => `${name}: ${value ?? 'NULL'}`).join(', ');

const showItem = ({ isSingleValue }: Bindings, { slots }: Opened) =>
  showFields(
    Array.from(slots.values(), ({ name, held }) => [name, showValue(held.value)]),
    isSingleValue,
  );

const showRow = (bindings: Bindings, row: Row) =>
  showFields(
    bindings.all.map((binding) => [fieldName(binding, undefined, bindings), showCell(binding, row[binding.position])]),
    bindings.isSingleValue,
  );

/** Walks a record's relations beside their rows, noting what differs and what nothing checks. */
export class RelatedComparison {
  readonly differences: RelatedDifference[] = [];
  readonly notCompared = new Set<string>();
  readonly #mapping: Mapping;

  constructor(mapping: Mapping) {
    this.#mapping = mapping;
  }

  /** Throws `DecodeError` if a relation's member holds no such rows. */
  pairs(relation: Relation, value: Value, rows: Row[]): ItemPair[] {
    // A Redis set holds a value once, however many rows have it.
    const cell =
      this.#isSet(relation) && relation.bindings.isSingleValue ? relation.bindings.all[0]?.position : undefined;
    const distinct =
      cell === undefined ? rows : [...new Map(rows.toReversed().map((row) => [row[cell], row])).values()].reverse();
    return pairItems(relation, value, distinct, (item, row) => {
      const own = this.#mapping.differences(item, row, relation.bindings).length;
      if (own > 0 || relation.bindings.relations.length === 0) return own;
      const nested = new RelatedComparison(this.#mapping);
      nested.compareRelations(relation.bindings, item, row);
      return nested.differences.length > 0 ? 0.5 : 0;
    });
  }

  /** A Redis set has no order: there `orderBy` only says which rows are within the limit. */
  misplaced(relation: Relation, pairs: ItemPair[]): ItemPair | undefined {
    return this.#isSet(relation) ? undefined : firstMisplaced(pairs);
  }

  /** `path` names this record, lazily since few differ; `pattern` names all like it, as `lines[]`. */
  compareRelations(bindings: Bindings, opened: Opened, row: Row, path = () => '', pattern = ''): void {
    for (const name of this.#mapping.unchecked(opened, row, bindings)) this.notCompared.add(memberPath(pattern, name));
    if (opened.isPartial) return;
    for (const [at, relation] of bindings.relations.entries()) {
      if (!relation.isMember) continue;
      const rows = row.related?.[at] ?? [];
      const value = opened.related?.get(relation);
      const own = `${memberPath(pattern, relation.name)}${relation.kind === 'many' ? '[]' : ''}`;
      // A serializer that leaves out an empty member cannot be told from an application that did not load it.
      if (rows.length > 0 && !opened.related?.has(relation)) this.notCompared.add(memberPath(pattern, relation.name));
      if (relation.join.byItemIds) this.notCompared.add(own);
      if (value !== undefined) this.#compareItems(relation, value, rows, () => memberPath(path(), relation.name), own);
    }
  }

  #isSet({ name }: Relation): boolean {
    return this.#mapping.settings.layout === 'set' && !name;
  }

  #compareItems(relation: Relation, value: Value, rows: Row[], path: () => string, pattern: string): void {
    const { bindings } = relation;
    const pairs = this.pairs(relation, value, rows);
    const note = (problem: ItemProblem, pair: ItemPair, redis: string | undefined, sql: string | null) =>
      this.#note({
        field: itemPath(path(), relation, pair),
        table: bindings.table.name,
        column: bindings.table.name,
        problem,
        redis,
        sql,
        relation,
      });

    for (const pair of pairs) {
      if (this.differences.length >= MAX_DIFFERENCES) return;
      const { item, row } = pair;
      if (item && row) this.#compareItem(relation, item, row, () => itemPath(path(), relation, pair), pattern);
      else if (item) note('extra', pair, showItem(bindings, item), null);
      else if (row) note('missing', pair, undefined, showRow(bindings, row));
    }
    const misplaced = this.misplaced(relation, pairs);
    if (misplaced) note('order', misplaced, `#${(misplaced.index ?? 0) + 1}`, `#${misplaced.row?.rank}`);
  }

  #compareItem(relation: Relation, item: Opened, row: Row, path: () => string, pattern: string): void {
    const { bindings } = relation;
    for (const binding of this.#mapping.differences(item, row, bindings)) {
      const slot = item.slots.get(binding);
      const field = memberPath(path(), bindings.isSingleValue ? '' : fieldName(binding, slot, bindings));
      const reason = opaqueReason(slot?.held.value);
      if (reason) throw new DecodeError(labelled(field, reason));
      assertDecoded(slot, binding, row[binding.position] ?? null, this.#mapping.settings);
      const [redis, sql] = [showSlot(slot), showCell(binding, row[binding.position])];
      this.#note({
        field,
        table: bindings.table.name,
        column: binding.column.name,
        redis,
        sql,
        relation,
        binding,
        slot,
      });
    }
    this.compareRelations(bindings, item, row, path, pattern);
  }

  #note(difference: RelatedDifference): void {
    if (this.differences.length < MAX_DIFFERENCES) this.differences.push(difference);
  }
}
