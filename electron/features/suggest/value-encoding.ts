import type { Bytes } from '../../../shared/bytes.ts';
import { attempt } from '../../model/codecs/codec.ts';
import { decode, guess, isReadable } from '../../model/codecs/decode.ts';
import { countOf, largestFirst } from './tally.ts';

const NEARLY_ALL = 0.9;
const LOOKED_AT = 100;
/** Text in quotes, or one of Jackson's wrappers. */
const SERIALIZED_AS_JSON = /^(?:"|\["java\.)/;

/** The encoding that must be named for these values to be read; undefined if they are plain or a header tells it. */
export function encodingToName(all: Bytes[]): string | undefined {
  const values = all.slice(0, LOOKED_AT);
  const undetected = values.filter((raw) => attempt(() => decode(raw).content.kind) !== 'value');
  const guessed = undetected.flatMap((raw) => {
    const { encoding } = guess(raw);
    if (encoding !== attempt(() => decode(raw).encoding)) return encoding === 'text' ? [] : [encoding];
    if (SERIALIZED_AS_JSON.test(raw)) return ['json'];
    // A small number takes one or two bytes, which is too little for a guess.
    return encoding === 'text' && !(isReadable(raw) && raw[0] !== '\t') ? ['kryo', 'msgpack'] : [];
  });
  const fits = (chain: string) =>
    countOf(values, (raw) => attempt(() => decode(raw, chain))) >= NEARLY_ALL * values.length;
  const chains = largestFirst(guessed, String).map(([chain]) => chain);
  // Of `msgpack` and `gzip+msgpack` the longer reads both.
  return chains.sort((a, b) => b.split('+').length - a.split('+').length).find(fits);
}
