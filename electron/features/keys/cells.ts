import { type Bytes, escapeBytes, startOf, textOf, utf8 } from '../../../shared/bytes.ts';
import type { Cell } from '../../../shared/keys/values.ts';
import { attempt, type Decoded } from '../../model/codecs/codec.ts';
import { decode, guess } from '../../model/codecs/decode.ts';
import { stringifyJson } from '../../model/codecs/json.ts';

const CELL_BYTES = 280;
/** Larger values are decoded only when opened. */
const DECODED_BYTES = 64 * 1024;

/** What some bytes say once their encoding is off. */
export interface DecodedText {
  bytes: Bytes;
  encoding?: string;
}

function readingOf(bytes: Bytes, decoded: Decoded | undefined): DecodedText {
  if (!decoded || decoded.encoding === 'text') return { bytes };
  const { content, encoding } = decoded;
  if (content.kind === 'bytes') return { bytes: content.bytes, encoding };
  return { bytes: utf8(typeof content.value === 'string' ? content.value : stringifyJson(content.value)), encoding };
}

/** A key's name is never guessed at. Bytes that do not fit the decoder stay as they are. */
export const readName = (key: Bytes, decoder?: string): DecodedText =>
  readingOf(
    key,
    attempt(() => decode(key, decoder)),
  );

export function readValue(bytes: Bytes, decoder?: string): DecodedText {
  if (bytes.length > DECODED_BYTES) return { bytes };
  return decoder === undefined ? readingOf(bytes, guess(bytes)) : readName(bytes, decoder);
}

export function cellOf({ bytes, encoding }: DecodedText): Cell {
  const start = startOf(bytes, CELL_BYTES);
  const text = textOf(start);
  const more = start.length < bytes.length ? '…' : '';
  return { text: (text ?? escapeBytes(start)) + more, mark: encoding ?? (text === undefined ? 'bytes' : undefined) };
}

/** For titles, messages and History. */
export function labelOf(name: Bytes): string {
  const reading = readName(name);
  return (cellOf(reading).text || '""') + (reading.encoding ? ` (${reading.encoding})` : '');
}

export const previewOf = (value: Bytes): string => cellOf(readValue(value)).text;

export const previewOfPairs = (pairs: Bytes[][]): string =>
  pairs.map((pair) => pair.map(previewOf).join('=')).join('  ');
