import { groupBy } from '../../../shared/group-by.ts';
import { ID, type Name, SAMPLE_SIZE, type Shape } from './name-sample.ts';
import { inTurns } from './tally.ts';

/** Names that one template might spell. */
export interface Family {
  chain: string;
  /** Fixed text, or undefined where the names vary. */
  pieces: (string | undefined)[];
  names: Name[];
  /** Names seen, of which `names` are a sample. */
  count: number;
  /** The variable places that hold plain words, which could as well be fixed text. */
  guesses: number[];
  /** The most alternatives that any of its fixed words had. Among very many, a rare word is an id. */
  crowd: number;
}

const MAX_GUESSES = 2;
const MAX_PIECES = 24;
const MAX_CROWD = 900;

type Path = Pick<Family, 'pieces' | 'guesses' | 'crowd'>;

function* branch(shapes: Shape[], path: Path): Generator<Family> {
  const at = path.pieces.length;
  const [first] = shapes;
  const varies = (place: number) => shapes.some((shape) => shape.pieces[place] !== first?.pieces[place]);
  if (!first || at > MAX_PIECES || !path.guesses.every(varies)) return;
  if (at === first.pieces.length) {
    const names = inTurns(
      shapes.map((shape) => shape.names),
      SAMPLE_SIZE,
    );
    yield { ...path, chain: first.chain, names, count: shapes.reduce((sum, shape) => sum + shape.count, 0) };
    return;
  }
  const groups = groupBy(shapes, (shape) => shape.pieces[at] ?? '');
  const crowd = Math.max(path.crowd, groups.size);
  for (const [piece, group] of groups) {
    yield* branch(group, { ...path, crowd, pieces: [...path.pieces, piece.includes(ID) ? undefined : piece] });
  }
  if (groups.size > 1 && path.guesses.length < MAX_GUESSES) {
    yield* branch(shapes, { ...path, guesses: [...path.guesses, at], pieces: [...path.pieces, undefined] });
  }
}

const LEAST_WITH_PREFIX = 4;

/** The whole words that all texts begin with, and those that all end with. */
export function affixesOf(texts: string[]): [prefix: string, suffix: string] {
  const words = texts[0]?.split(/([._-])/) ?? [];
  const cuts = words.flatMap((_, at) => (at % 2 ? at : []));
  const prefixes = cuts.map((at) => words.slice(0, at + 1).join(''));
  const suffixes = cuts.map((at) => words.slice(at).join(''));
  return [
    prefixes.findLast((prefix) => texts.every((text) => text.startsWith(prefix))) ?? '',
    suffixes.find((suffix) => texts.every((text) => text.endsWith(suffix))) ?? '',
  ];
}

/** Where a guessed place holds `course.art` and `room.a`, each first word, and each last, may make a family of its own. */
function withSubfamilies(family: Family): Family[] {
  const at = family.guesses.at(-1);
  if (at === undefined) return [family];
  const by = (names: Name[], word: RegExp) =>
    [...groupBy(names, ({ pieces }) => word.exec(pieces[at] ?? '')?.[0])].flatMap(([affix, alike]) =>
      affix && alike.length >= LEAST_WITH_PREFIX ? [alike] : [],
    );
  const parts = by(family.names, /^[a-z]+[._]/i)
    .flatMap((names) => [names, ...by(names, /^[a-z]+[._][a-z]+[._]/i), ...by(names, /[._][a-z]+$/i)])
    .filter(
      (names, place, all) => all.findIndex((other) => other.length === names.length && other[0] === names[0]) === place,
    );
  const share = (names: Name[]) => Math.round((family.count * names.length) / family.names.length);
  return [
    family,
    ...parts
      .filter((names) => names.length < family.names.length)
      .map((names) => ({ ...family, names, count: share(names) })),
  ];
}

/**
 * Names cannot tell whether `eu` in `stock:eu:7` is fixed text or part of the id, so both readings are offered, and
 * the values decide. Families therefore overlap. The largest come first.
 */
export function familiesOf(shapes: Shape[]): Family[] {
  const separators = (shape: Shape) => `${shape.chain} ${shape.pieces.filter((_, at) => at % 2).join(' ')}`;
  return [...groupBy(shapes, separators).values()]
    .flatMap((alike) => [...branch(alike, { pieces: [], guesses: [], crowd: 0 })])
    .filter(({ crowd, count }) => crowd <= MAX_CROWD || count >= SAMPLE_SIZE)
    .flatMap(withSubfamilies)
    .sort((a, b) => b.count - a.count || a.guesses.length - b.guesses.length || a.crowd - b.crowd);
}

export const includes = (whole: Family, part: Family): boolean =>
  whole.chain === part.chain &&
  whole.pieces.length === part.pieces.length &&
  whole.pieces.every((piece, at) => piece === undefined || piece === part.pieces[at]);
