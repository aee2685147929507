import type { Bytes } from '../../../../shared/bytes.ts';
import { type DecodedText, readName } from '../cells.ts';

/** No byte, so it cannot be part of a key. */
const MARK = '\u0100';

/**
 * The name that a key is sorted and filed under: the key itself or, if it is encoded, its decoded text followed by the
 * key. So a Java `user:1` lies beside a plain `user:1` and stays apart from it.
 */
export function nameOf(key: Bytes, decoder: string | undefined): string {
  const { bytes, encoding } = readName(key, decoder);
  return encoding === undefined ? key : [bytes, encoding, key].join(MARK);
}

export const keyOf = (name: string): Bytes => name.slice(name.lastIndexOf(MARK) + 1) as Bytes;

export function plainLength(name: string): number {
  const at = name.indexOf(MARK);
  return at < 0 ? name.length : at;
}

/** What a name says after its first `skipped` bytes, or all of it if nothing follows those. */
export function tailOf(name: string, skipped: number): DecodedText {
  const [plain = '', encoding] = name.split(MARK);
  return { bytes: (plain.slice(skipped) || plain) as Bytes, encoding };
}
