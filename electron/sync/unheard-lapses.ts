import { refId } from '../../shared/findings.ts';
import type { Comparison } from '../compare/comparison.ts';
import { RefSet } from '../compare/ref-set.ts';
import type { Binding } from '../mapping/bindings.ts';
import type { Mapping } from '../mapping/mapping.ts';
import type { StateRows } from '../sql/engine-state.ts';
import { countsAtStake, isWorthKeeping } from './counts.ts';
import type { SavedState } from './saved-state.ts';
import { digestOf, pack, unpack } from './state-store.ts';

/** What is kept about a record that lacks fields for which its row has values. */
interface Note {
  /** Columns that it is known to do without. */
  lacks: string[];
  /** It lost others, and stays suspect until they are back: a count that starts again may pass through its old value. */
  suspect: boolean;
}

export interface Look {
  comparison: Comparison;
  /** Fields were heard to go one by one, its numbers were heard to be set outright, or a person allowed this write. */
  isExplained: boolean;
}

const NO_NOTE: Note = { lacks: [], suspect: false };

const nameOf = ({ column }: Binding) => column.name;

/** A time that MySQL fills in, such as `created_at`, is missing from most keys as a matter of course. */
const isStampedBySql = ({ kind, column }: Binding) => column.fillsIn && (kind === 'datetime' || kind === 'timestamp');

/**
 * Recognises a hash that expired, was evicted or was flushed while no one listened, and that a write to some of its
 * fields has made anew: it lacks a field that its row has a value for, that the mapping's keys are known to hold, and
 * that it was not known to do without. What that takes is kept in SQL, across restarts.
 */
export class UnheardLapses {
  readonly #mapping: Mapping;
  readonly #heldRows: StateRows;
  readonly #noteRows: StateRows;
  /** The columns that some key has been seen to hold. */
  readonly #held = new Set<string>();
  /** Of those, the ones that came into use since the last pass. Older keys may do without them, and not be noted yet. */
  readonly #recent = new Set<string>();
  #unseen: Binding[] = [];
  #knewColumns = false;
  #savesColumns = false;
  #hasNotes = false;
  #isLearning = false;
  /** Records that the first pass found, until they are noted. */
  readonly #firstFound = new RefSet();

  private constructor(mapping: Mapping, state: SavedState) {
    this.#mapping = mapping;
    this.#heldRows = state.rows('held');
    this.#noteRows = state.rows('lacking');
  }

  static async open(mapping: Mapping, state: SavedState): Promise<UnheardLapses> {
    const lapses = new UnheardLapses(mapping, state);
    lapses.#hold((await lapses.#heldRows.all()).map((text) => unpack<{ column: string }>(text).column));
    lapses.#hasNotes = (await lapses.#noteRows.page('', 1)).length > 0;
    lapses.#knewColumns = lapses.#held.size > 0;
    lapses.#isLearning = !lapses.#knewColumns;
    return lapses;
  }

  /** Nothing was known of the keys, so until a pass has seen them all, each is taken as it is. */
  get isLearning(): boolean {
    return this.#isLearning;
  }

  passFound(comparisons: Comparison[]): void {
    if (this.#isLearning) for (const { ref } of comparisons) this.#firstFound.add(ref);
  }

  passEnded(): void {
    this.#isLearning = false;
    this.#recent.clear();
  }

  /** Columns are saved only once every key that does without them is noted, so learning that is broken off starts again. */
  async keepLearned(): Promise<void> {
    await this.#save([...this.#held]);
    this.#savesColumns = true;
  }

  /** Whether some key has been seen to hold this column. */
  isHeld(column: string): boolean {
    return this.#held.has(column);
  }

  /** Whether `review` would learn from this record that keys hold some column. */
  isNews(comparison: Comparison): boolean {
    return this.#unseen.some((binding) => holds(comparison, binding));
  }

  /** Takes note of these records, and gives for each the columns that it has lost: none unless it is suspect. */
  async review(looks: Look[]): Promise<string[][]> {
    const news = this.#unseen.filter((binding) => looks.some(({ comparison }) => holds(comparison, binding)));
    if (this.#savesColumns) await this.#save(news.map(nameOf));
    if (news.length > 0) this.#hold(news.map(nameOf));
    if (this.#knewColumns) for (const binding of news) this.#recent.add(nameOf(binding));

    const lacking = looks.map((look) => ({ ...look, absent: this.#absentFrom(look.comparison) }));
    if (!this.#hasNotes && lacking.every(({ absent }) => absent.length === 0)) return looks.map(() => []);
    const named = lacking.map((look) => ({ ...look, id: digestOf(refId(look.comparison.ref)) }));
    const saved = await this.#noteRows.read(named.map(({ id }) => id));
    const changed = new Map<string, Note>();
    const lost = named.map(({ id, comparison, absent, isExplained }) => {
      const { ref, status, row, stored } = comparison;
      const isFirstLook = this.#firstFound.delete(ref) || this.#isLearning;
      if (status === 'unreadable' || (row && stored === null)) return [];
      const text = saved.get(id);
      const known = text ? unpack<Note>(text) : NO_NOTE;
      const gone = row ? absent.filter((column) => this.#isExpected(column) && !known.lacks.includes(column)) : [];
      const isAtRisk = !isExplained && !isFirstLook && countsAtStake(comparison).length > 0;
      const suspect = gone.length > 0 && (known.suspect || isAtRisk);
      const note = { lacks: suspect ? absent.filter((column) => !gone.includes(column)) : absent, suspect };
      if (pack(note) !== pack(known)) changed.set(id, note);
      return suspect ? gone : [];
    });
    const kept = [...changed].filter(([, { lacks, suspect }]) => suspect || lacks.length > 0);
    this.#hasNotes ||= kept.length > 0;
    await this.#noteRows.put(kept.map(([id, note]) => [id, pack(note)]));
    for (const [id] of kept) changed.delete(id);
    await this.#noteRows.remove([...changed.keys()]);
    return lost;
  }

  #save(columns: string[]): Promise<void> {
    return this.#heldRows.put(columns.map((column) => [digestOf(column), pack({ column })]));
  }

  #isExpected(column: string): boolean {
    return this.#held.has(column) && !this.#recent.has(column);
  }

  #hold(columns: string[]): void {
    for (const column of columns) this.#held.add(column);
    this.#unseen = this.#mapping.bindings.all.filter(
      (binding) => !binding.optional && !this.#held.has(nameOf(binding)),
    );
  }

  /** The columns without a field that have a value, or will get one when the row is inserted. */
  #absentFrom({ opened, row, differences }: Comparison): string[] {
    if (!opened) return [];
    const valued = row
      ? differences.filter((binding) => isWorthKeeping(binding, row))
      : this.#mapping.bindings.all.filter(({ column, optional }) => column.fillsIn && !optional);
    return valued.filter((binding) => !opened.slots.has(binding) && !isStampedBySql(binding)).map(nameOf);
  }
}

/** A record that equals its row byte for byte is not opened. */
const holds = ({ status, opened, row }: Comparison, binding: Binding): boolean =>
  opened ? opened.slots.has(binding) : status === 'equal' && !!row && row[binding.position] !== null;
