import { type Bytes, isAscii, textOf } from '../../../../shared/bytes.ts';

/** The characters of the bytes 0x80 to 0x9f. The server's latin1 is Windows-1252, with its five gaps left as they are. */
const HIGH = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

/** The bytes that a latin1 column stores for `text`, which a client that connects as latin1 sends and gets unchanged. */
export function latin1Bytes(text: string): Bytes | undefined {
  const bytes = text.replace(/[\u0100-\uffff]/g, (character) => {
    const at = HIGH.indexOf(character);
    return at < 0 ? character : String.fromCharCode(0x80 + at);
  });
  return /[\u0100-\uffff]/.test(bytes) ? undefined : (bytes as Bytes);
}

/** What the server reads in a latin1 column that holds `bytes`. */
export const latin1Text = (bytes: Bytes): string =>
  bytes.replace(/[\x80-\x9f]/g, (byte) => HIGH.charAt(byte.charCodeAt(0) - 0x80));

/** The text that such a client meant, if it kept UTF-8 in the column: `é` for `Ã©`. */
export function utf8InLatin1(text: string): string | undefined {
  const bytes = isAscii(text) ? undefined : latin1Bytes(text);
  return bytes && textOf(bytes);
}

/** Whether some of a latin1 column's cells are not ASCII, and all of those are UTF-8 underneath. */
export function keepsUtf8(cells: Bytes[]): boolean {
  const others = cells.filter((cell) => !isAscii(cell));
  return others.length > 0 && others.every((cell) => utf8InLatin1(textOf(cell) ?? '') !== undefined);
}
