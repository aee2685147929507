import { type Bytes, textOf } from '../../../../shared/bytes.ts';
import { decodeName } from '../../../model/mapping/name-encoding.ts';

/** What follows this is left to a wildcard, so that a long name costs no more than a short one. */
const LONGEST = 300;

/** Ids that may hold a dot or a dash, and long runs of letters and digits, which are ids if they look random. */
const ID = new RegExp(
  [
    /\*+/,
    /(?<![^:/|#{}=])[^:/|#{}=@]+@[^:/|#{}=@]+/,
    /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/,
    /(?<![\da-z])(?:[\da-z]{16,}|(?=[a-f]*\d)[\da-f]{6,}(?![\da-z]))/,
    /(?:(?<![^:/|#{}=])-)?\d+(?:[-_.]\d+)*/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
);
/** A whole segment of random base64, which its dashes would otherwise part into pieces that look like words. */
const TOKEN = /(?<![^:/|#{}=.])(?![a-z]{3,}[_-])(?=[\w+-]*\d[A-Za-z])(?=[\w+-]*[a-z][A-Z])[\w+-]{20,}/g;
const WORDS_THEN_NUMBER = /^[A-Z]?[a-z]{2,}(?:[A-Z][a-z]+)*(?:V?\d+)?$/;

export interface KeyPattern {
  /** The name with `*` for each id. */
  glob: string;
  /** What each `*` stands for; `*` itself where that cannot be shown. */
  ids: string[];
}

/** The text of a name, with `*` for what is too long or is not text. */
function readable(name: Bytes): string {
  const text = textOf(name);
  if (text === undefined || /\p{Cc}/u.test(text)) {
    // Bytes of an id can be printable by chance, so only whole words are kept, up to their last separator.
    const [, header, words = ''] = /^([^ -~]+(?=[a-z]{3}))?([\w.:/-]{2,}[:/])?/i.exec(name.slice(0, LONGEST)) ?? [];
    return `${header ? '*' : ''}${words}*`;
  }
  return text.length > LONGEST ? `${text.slice(0, LONGEST).replace(/[\ud800-\udbff]$/, '')}*` : text;
}

/** A serializer's header, as on Java's keys, is a leading `*`: the glob then matches the key and its decoded name. */
export function patternOf(key: Bytes): KeyPattern {
  const { name, chain } = decodeName(key) ?? { name: key, chain: 'text' };
  const ids: string[] = [];
  const take = (id: string) => {
    ids.push(id);
    return '*';
  };
  const glob = `${chain === 'text' ? '' : '*'}${readable(name).replace(TOKEN, '*')}`.replace(ID, (id) =>
    id.length >= 16 && WORDS_THEN_NUMBER.test(id) && !/^[\da-f]+$/.test(id) ? id.replace(/\d+/, take) : take(id),
  );
  return { glob, ids };
}
