/**
 * English templates and their translations. In the English, `{}` stands for any text, `{w}` for a word, `{n}` for a number.
 * In the translation, `{1}` is what the first hole held, untouched, and `{+1}` is the same looked up in its turn.
 */
export type Phrases = Record<string, string>;

export const HOLE = /\{[wn]?\}/;

/** Bounds the matching. Only a user's data makes a sentence this long. */
const LONGEST_PHRASE = 1000;

/** A hole at the start holds no ": ", so in "place: problem" the place is never taken for the problem's subject. */
function patternOf(english: string): RegExp {
  const parts = english.split(/(\{[wn]?\})/).filter(Boolean);
  const sources = parts.map((part, at) => {
    if (part === '{n}') return '([\\d,.]+)';
    if (part === '{w}') return '(\\S+)';
    if (part === '{}') return at === 0 ? '((?:(?!: ).)+?)' : '(.+?)';
    const literal = part.replace(/[^\w ]/g, '\\$&');
    // The same words may open one sentence and end another.
    return at > 0 ? literal : literal.replace(/^\w/, (first) => `[${first.toUpperCase()}${first.toLowerCase()}]`);
  });
  return new RegExp(`^${sources.join('')}$`, 's');
}

/** Translates a phrase by the fitting template that has the most fixed text. Any other phrase comes back as it is. */
export function phrasebook(phrases: Phrases): (phrase: string) => string {
  const templates = Object.entries(phrases)
    .map(([english, translation]) => {
      const fixed = english.split(HOLE);
      // Far quicker to look for than the pattern. It leaves out the first letter, whose case may differ.
      const clue = fixed.reduce((longest, run) => (run.length > longest.length ? run : longest)).slice(1);
      return { clue, pattern: patternOf(english), translation, weight: fixed.join('').length };
    })
    .sort((a, b) => b.weight - a.weight);

  return function translate(phrase): string {
    if (phrase.length > LONGEST_PHRASE) return phrase;
    for (const { clue, pattern, translation } of templates) {
      const held = phrase.includes(clue) && pattern.exec(phrase);
      if (held)
        return translation.replace(/\{(\+?)(\d)\}/g, (_hole, nested, place) =>
          nested ? translate(held[place] ?? '') : (held[place] ?? ''),
        );
    }
    return phrase;
  };
}

/** Gives sentences at the even places, and the full stops and line ends between them at the odd ones. */
export const splitSentences = (text: string): string[] => text.split(/(\.(?:\s+|$)|\n)/);
