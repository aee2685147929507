import type { Value } from '../codecs/codec.ts';
import type { Binding } from './bindings.ts';
import type { Opened, Slot } from './shapes/shape.ts';

const EXAMPLES = 20;

const camelCase = (name: string) => name.replace(/(?<=.)_(.)/g, (_, letter: string) => letter.toUpperCase());

/** Ways in which applications name a column such as `unit_price`. */
const CONVENTIONS: ((column: string) => string)[] = [
  (name) => name,
  camelCase,
  (name) => camelCase(name).replace(/^./, (letter) => letter.toUpperCase()),
  (name) => name.replaceAll('_', '-'),
  (name) => name.toLowerCase(),
  (name) => camelCase(name.toLowerCase()),
];

const isTelling = ({ kind }: Binding, { held: { value } }: Slot) => value !== null && (value !== '' || kind === 'text');

/** How the application writes a mapping's records, learned from some that exist. */
export class Style {
  readonly samples: Opened[];
  readonly #slots = new Map<Binding, Slot[]>();
  readonly #examples = new Map<Binding, Slot[]>();
  readonly #convention: (column: string) => string;

  constructor(samples: Opened[]) {
    this.samples = samples.filter((sample) => !sample.isNull && sample.slots.size > 0);
    for (const [binding, slot] of this.samples.flatMap((sample) => [...sample.slots])) {
      this.#slots.set(binding, [...this.slotsOf(binding), slot]);
    }
    for (const [binding, slots] of this.#slots) {
      this.#examples.set(binding, slots.filter((slot) => isTelling(binding, slot)).slice(0, EXAMPLES));
    }
    const fits = (convention: (column: string) => string) =>
      [...this.#slots].every(
        ([{ name, column }, [slot]]) => name !== undefined || convention(column.name) === slot?.name,
      );
    this.#convention = CONVENTIONS.find(fits) ?? ((name) => name);
  }

  slotsOf(binding: Binding): Slot[] {
    return this.#slots.get(binding) ?? [];
  }

  /** A few slots that show how a value is spelled, the record's own first. */
  examplesOf(binding: Binding, own: Slot | undefined): Slot[] {
    const others = this.#examples.get(binding) ?? [];
    return own && isTelling(binding, own) ? [own].concat(others) : others;
  }

  nameOf(binding: Binding): string {
    return binding.name ?? this.slotsOf(binding)[0]?.name ?? this.#convention(binding.column.name);
  }

  /** Whether a new record holds this column. An id is repeated inside only where the application does so. */
  holds(binding: Binding): boolean {
    return !binding.optional || this.samples.length === 0 || this.#slots.has(binding);
  }

  /** Whether some record holds exactly `value` for the column. */
  uses(binding: Binding, value: Value): boolean {
    return this.slotsOf(binding).some((slot) => slot.held.value === value);
  }
}
