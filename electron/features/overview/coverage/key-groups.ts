import type { Bytes } from '../../../../shared/bytes.ts';
import { textOf } from '../../../../shared/bytes.ts';
import { groupBy } from '../../../../shared/group-by.ts';
import { decodeName } from '../../../model/mapping/name-encoding.ts';

/** Groups that are held while keys come in, and groups that are listed. */
const TRACKED = 4000;
const LISTED = 200;
/** A group of so few keys may be one id that looks like a word, such as a user name. */
const RARE = 3;
/** So many siblings are ids: rare ones that differ in one segment, or in all that follows it, and siblings of any size. */
const SIBLINGS = { rare: 4, rareUnderPrefix: 12, any: 100 };
const MAX_SEGMENTS = 12;
const SHORT_ID = 4;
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

interface KeyPattern {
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
function patternOf(key: Bytes): KeyPattern {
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

const SEPARATOR = /([:/|#{}=.]+)/;
const FIRST_WORD = /^([a-z]+[_-])(.+)$/i;

export interface KeyGroup {
  /** A glob that each of its keys matches, whose only wildcard is `*`. */
  pattern: string;
  keys: number;
  example: Bytes;
}

interface Group extends KeyGroup {
  /** What each `*` stands for in all of its keys, or `*` where they differ. */
  ids: string[];
  /** It holds ids that look like words, so it takes in more of them. */
  isMerged?: boolean;
}

/** Each segment with the separator that follows it. A name without one, such as `user_ann`, parts after its first word. */
function segmentsOf(pattern: string): { text: string; separator: string }[] {
  const pieces = pattern.split(SEPARATOR);
  const [, word, rest] = (pieces.length === 1 && FIRST_WORD.exec(pattern)) || [];
  const all = word && rest ? [word.slice(0, -1), word.slice(-1), rest] : pieces;
  return all.flatMap((text, at) => (at % 2 ? [] : { text, separator: all[at + 1] ?? '' }));
}

/** A pattern with `*` for its segment at each place, and with `*` for all from there on. */
function widenings(pattern: string): { one: string; rest: string }[] {
  let start = 0;
  return segmentsOf(pattern)
    .slice(0, MAX_SEGMENTS)
    .map(({ text, separator }) => {
      const rest = `${pattern.slice(0, start)}*`;
      const one = rest + pattern.slice(start + text.length);
      start += text.length + separator.length;
      return { one, rest };
    });
}

const wildcards = (pattern: string) => pattern.split('*').length - 1;

/** Among many siblings, one that is far larger than the usual is a name: `cache:product:*` beside `cache:ann:*`. */
function likeIds(siblings: Group[]): Group[] {
  const usual = siblings.map(({ keys }) => keys).sort((a, b) => a - b)[siblings.length >> 1] ?? 0;
  return siblings.filter(({ keys }) => keys <= usual * 10);
}

/**
 * Spells out the short ids that every key shares, as the version in `:1:product:*`. The last wildcard of all is kept.
 * A longer id may be a token or an address, which has no place in a report.
 */
function narrowed({ pattern, ids }: Group): string {
  const short = ids.map((id) => (id.length <= SHORT_ID ? id : '*'));
  const kept = ids.slice(pattern.startsWith('*') ? 1 : 0).includes('*') ? short : [...short.slice(0, -1), '*'];
  let next = 0;
  return pattern.replaceAll('*', () => kept[next++] ?? '*').replace(/\*+/g, '*');
}

/** Sorts keys into groups whose names are alike but for their ids, in bounded memory. Each key is in exactly one. */
export class KeyGroups {
  readonly #groups = new Map<string, Group>();

  add(key: Bytes): void {
    const { glob, ids } = patternOf(key);
    this.#put({ pattern: glob, keys: 1, example: key, ids });
    if (this.#groups.size > TRACKED) this.#reduceTo(TRACKED / 4);
  }

  /** Largest first. It changes nothing, so a look at a scan that goes on does not affect the result. */
  list(): KeyGroup[] {
    const [merged, spelled] = [new KeyGroups(), new KeyGroups()];
    for (const group of this.#groups.values()) merged.#put({ ...group });
    merged.#reduceTo(LISTED);
    for (const group of merged.#groups.values()) spelled.#put({ ...group, pattern: narrowed(group) });
    return spelled.#largestFirst().map(({ pattern, keys, example }) => ({ pattern, keys, example }));
  }

  #largestFirst(): Group[] {
    return [...this.#groups.values()].sort((a, b) => b.keys - a.keys || (a.pattern < b.pattern ? -1 : 1));
  }

  #put(group: Group): void {
    const known = this.#groups.get(group.pattern);
    if (!known) return void this.#groups.set(group.pattern, group);
    known.keys += group.keys;
    known.ids = known.ids.map((id, at) => (id === group.ids[at] ? id : '*'));
    known.isMerged ||= group.isMerged;
  }

  /** Ids before the part that is widened keep their place, so those that all keys share are still known. */
  #merge(groups: Group[], pattern: string): void {
    for (const group of groups) this.#groups.delete(group.pattern);
    for (const group of groups) {
      let shared = 0;
      while (shared < pattern.length - 1 && pattern[shared] === group.pattern[shared]) shared++;
      const before = Math.min(wildcards(pattern.slice(0, shared)), wildcards(pattern) - 1);
      const ids = Array.from({ length: wildcards(pattern) }, (_, at) => (at < before && group.ids[at]) || '*');
      this.#put({ ...group, pattern, ids, isMerged: true });
    }
  }

  #reduceTo(limit: number): void {
    const known = new Map<string, ReturnType<typeof widenings>>();
    const wider = (pattern: string) => known.get(pattern) ?? known.set(pattern, widenings(pattern)).get(pattern) ?? [];
    const mergeAt = (place: number, kind: 'one' | 'rest', choose: (siblings: Group[], pattern: string) => Group[]) => {
      const reaching = [...this.#groups.values()].filter(({ pattern }) => wider(pattern).length > place);
      for (const [pattern, siblings] of groupBy(reaching, (group) => wider(group.pattern)[place]?.[kind] ?? '*')) {
        this.#merge(choose(siblings, pattern), pattern);
      }
    };
    const rareOnes = (least: number) => (siblings: Group[], pattern: string) => {
      const rare = siblings.filter(({ keys }) => keys <= RARE);
      return rare.length >= least || this.#groups.get(pattern)?.isMerged ? rare : [];
    };

    // An id that was only partly taken for one, as in `sess:fyJT*-Iosio`, belongs with its siblings in `sess:*`.
    const partIds = (siblings: Group[], pattern: string) =>
      this.#groups.has(pattern)
        ? siblings.filter(
            (group) =>
              group.keys <= RARE && group.pattern !== pattern && wildcards(group.pattern) >= wildcards(pattern),
          )
        : [];

    // The first segment names what a key is, so it takes many siblings to make it an id.
    for (let place = MAX_SEGMENTS - 1; place >= 0; place--) {
      const rare = rareOnes(place > 0 ? SIBLINGS.rare : SIBLINGS.any);
      mergeAt(place, 'one', (siblings, pattern) => {
        if (siblings.length >= SIBLINGS.any) return likeIds(siblings);
        const ids = rare(siblings, pattern);
        return ids.length > 0 || place === 0 ? ids : partIds(siblings, pattern);
      });
    }
    for (let place = MAX_SEGMENTS - 1; place > 0; place--) mergeAt(place, 'rest', rareOnes(SIBLINGS.rareUnderPrefix));

    // What is still too many gives up its smallest groups: to their first segment, and then to `*`.
    for (const [place, kept] of [
      [1, limit / 2],
      [0, limit - 1],
    ] as const) {
      if (this.#groups.size <= limit) return;
      const smallest = new Set(this.#largestFirst().slice(kept));
      mergeAt(place, 'rest', (siblings) => {
        const small = siblings.filter((group) => smallest.has(group));
        return small.length > 1 ? small : [];
      });
    }
  }
}
