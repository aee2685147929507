import { itemAt } from '../../../shared/batches.ts';
import { type Bytes, isAscii } from '../../../shared/bytes.ts';
import { durationMs } from '../../../shared/duration.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import type { EqualityRule } from '../../../shared/findings.ts';
import { msg } from '../../../shared/messages/message.ts';
import type { MappingSettings } from '../../../shared/settings/mapping.ts';
import type { TableInfo } from '../../../shared/tables.ts';
import { type Binding, Bindings } from './bindings.ts';
import { scalarText } from './held.ts';
import { Identity, type NameEncodings } from './identity.ts';
import { rootSettings } from './relations.ts';
import { collectionShape } from './shapes/collection.ts';
import { documentShape } from './shapes/document.ts';
import { hashShape } from './shapes/hash.ts';
import { scoreShape, valueShape } from './shapes/scalar.ts';
import type { Opened, Row, Shape, Slot, Stored } from './shapes/shape.ts';
import { isLess, parseDecimal } from './types/decimal.ts';
import { Zone } from './zone.ts';

function shapeOf(settings: MappingSettings, bindings: Bindings): Shape {
  const { layout = 'hash' } = settings;
  if (layout === 'hash') return hashShape(bindings, settings);
  if (layout === 'list' || layout === 'set') return collectionShape(itemAt(bindings.relations, 0), settings);
  if (!bindings.isSingleValue) return documentShape(bindings, settings);
  const binding = itemAt(bindings.all, 0);
  return settings.layout === 'zset-member' ? scoreShape(binding) : valueShape(binding, settings);
}

export interface MappingContext {
  serverZone: string;
  encodings?: NameEncodings;
  /** Those that its relations name. */
  relatedTables?: TableInfo[];
}

/**
 * A mapping's settings, compiled against its table. It touches no server. Comparing, repairing and every engine use it,
 * so they cannot disagree on what "equal" means.
 */
export class Mapping {
  readonly name: string;
  readonly settings: MappingSettings;
  readonly table: TableInfo;
  readonly relatedTables: TableInfo[];
  readonly zone: Zone;
  readonly identity: Identity;
  readonly bindings: Bindings;
  readonly shape: Shape;
  /** Null if the keys that Keyrow makes never expire. */
  readonly newKeyTtlMs: number | null;
  readonly #hasShortcut: boolean;

  /** Throws, naming the cause, if the settings do not fit the table. */
  constructor(
    name: string,
    settings: MappingSettings,
    table: TableInfo,
    { serverZone, encodings, relatedTables = [] }: MappingContext,
  ) {
    this.name = name;
    this.settings = settings;
    this.table = table;
    this.zone = new Zone(settings.timezone ?? serverZone);
    this.identity = new Identity(settings, table, this.zone, encodings);
    this.relatedTables = relatedTables;
    const tableNamed = (wanted: string) => {
      const tables = [table, ...relatedTables];
      const found =
        tables.find((each) => each.name === wanted) ??
        tables.find((each) => each.name.toLowerCase() === wanted.toLowerCase());
      if (!found) throw new KeyrowError('invalid', msg('mapping.thereIsNoTable', { wanted }));
      return found;
    };
    const { columns } = this.identity;
    this.bindings = new Bindings(rootSettings(settings, table, columns), table, columns, {
      zone: this.zone,
      tableNamed,
    });
    this.#hasShortcut = !this.bindings.all.some(({ codes }) => codes);
    this.shape = shapeOf(settings, this.bindings);
    this.newKeyTtlMs = settings.ttl === undefined ? null : durationMs(settings.ttl);
  }

  /** Whether a record is what one row says, so that a lock on that row keeps it true. */
  get isSingleRow(): boolean {
    return this.bindings.relations.length === 0;
  }

  /** Whether a record holds related rows as members or items, beyond flattened fields and counts. */
  get holdsItems(): boolean {
    return this.bindings.relations.some(({ isMember }) => isMember);
  }

  /** As `Shape.confirmEqual`, which knows nothing of codes. */
  confirmEqual(stored: Stored, row: Row): readonly string[] | undefined {
    return this.#hasShortcut ? this.shape.confirmEqual(stored, row) : undefined;
  }

  /** The rule by which a record's slot, or its absence, equals a cell; undefined if it does not. */
  match(binding: Binding, slot: Slot | undefined, cell: Bytes | null): EqualityRule | 'same' | undefined {
    const { counters } = this.settings;
    if (counters === 'drain' || (counters && !slot)) return 'counter';
    if (!slot) return cell === null ? 'null' : binding.optional ? 'same' : undefined;
    if (cell === null) return this.isNull(binding, slot) ? 'null' : undefined;
    if (slot.held.bare && slot.held.value === cell && binding.kind !== 'timestamp' && !binding.codes && isAscii(cell))
      return 'same';
    if (slot.held.value === null && binding.kind !== 'json') return undefined;
    return binding.type.match(slot.held, cell);
  }

  /** The columns in which a record, or with `bindings` one of its items, differs from its row. */
  differences({ slots, isPartial }: Opened, row: Row, bindings = this.bindings): Binding[] {
    return bindings.all.filter((binding) => {
      const slot = slots.get(binding);
      return (slot || !isPartial) && !this.match(binding, slot, row[binding.position] ?? null);
    });
  }

  /** The names in a record, or in one of its items, that nothing checks. */
  unchecked({ slots, extras }: Opened, row: Row | null, bindings = this.bindings): string[] {
    const names = extras.length > 0 ? bindings.unmapped(extras) : [];
    for (const binding of bindings.all) {
      const [slot, cell] = binding.codes ? [slots.get(binding), row?.[binding.position]] : [];
      if (slot && cell && !binding.codes?.canTell(slot.held, cell)) names.push(slot.name);
    }
    return names;
  }

  /** Whether a row's record would be empty, which Redis cannot tell from absent. */
  needsNoRecord(row: Row): boolean {
    const { layout = 'hash', value, counters, rows } = this.settings;
    if (counters) return true;
    if (rows || this.holdsItems) return false;
    if (layout !== 'hash' && value === undefined) return false;
    const { required } = this.bindings;
    return required.length > 0 && required.every((binding) => row[binding.position] === null);
  }

  isNull({ kind }: Binding, { held: { value, bare } }: Slot): boolean {
    if (value === null || value === this.settings.nullAs) return true;
    return value === '' ? kind !== 'text' && kind !== 'binary' : kind === 'json' && bare && value === 'null';
  }

  /** With `counters: total`, whether a count is less than its row's, which must then stay. */
  isBelowTotal({ kind }: Binding, slot: Slot | undefined, cell: Bytes | null): boolean {
    if (this.settings.counters !== 'total' || !['integer', 'decimal', 'float'].includes(kind)) return false;
    const [count, total] = [parseDecimal(slot && scalarText(slot.held.value)), parseDecimal(cell ?? undefined)];
    return !!count && !!total && isLess(count, total);
  }

  /** What a slot's column should hold. Throws a `KeyrowError` with the reason if it cannot hold that. */
  toCell(binding: Binding, slot: Slot): Bytes | null {
    const isOwnValue =
      binding.kind === 'set' ? slot.held.value === '' : binding.kind === 'json' && !binding.column.nullable;
    return this.isNull(binding, slot) && !isOwnValue ? null : binding.type.toCell(slot.held);
  }
}
