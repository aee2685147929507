import type { Bytes } from '../../../../shared/bytes.ts';
import { msg } from '../../../../shared/messages/message.ts';
import { ByteReader } from '../byte-reader.ts';
import { attempt, DecodeError } from '../codec.ts';
import { Output } from './output.ts';

export const LZ4_FRAME = '\x04\x22\x4d\x18';
const FLAG = { dictionary: 1, contentChecksum: 4, contentSize: 8, blockChecksum: 16 };
const STORED = 2 ** 31;
/** No byte of a block stands for more. */
const MAX_RATIO = 255;

function length(input: ByteReader, nibble: number): number {
  let total = nibble;
  for (let more = nibble === 15 ? 255 : 0; more === 255; total += more) more = input.byte();
  return total;
}

function readBlock(input: ByteReader, end: number, output: Output): Output {
  for (;;) {
    const token = input.byte();
    output.literal(length(input, token >> 4));
    if (input.at >= end) return input.at === end ? output : input.fail(msg('codecs.itIsCutShort'));
    output.copy(input.littleEndian(2), length(input, token & 15) + 4);
  }
}

function readFrame(input: ByteReader): Bytes {
  const output = new Output(input);
  input.expect(LZ4_FRAME);
  const flags = input.byte();
  input.take(2 + (flags & FLAG.contentSize ? 8 : 0) + (flags & FLAG.dictionary ? 4 : 0));
  for (let size = input.littleEndian(4); size !== 0; size = input.littleEndian(4)) {
    if (size >= STORED) output.literal(size - STORED);
    else readBlock(input, input.at + size, output);
    if (flags & FLAG.blockChecksum) input.take(4);
  }
  if (flags & FLAG.contentChecksum) input.take(4);
  return input.finish(output.bytes);
}

/** A bare block follows its size, which each library writes in its own way. */
const SIZES: ((input: ByteReader) => number)[] = [
  // phpredis, after a checksum of the size.
  (input) => Math.floor(input.littleEndian(5) / 256),
  // Python's lz4.block, PHP's lz4 and Rust's lz4_flex.
  (input) => input.littleEndian(4),
  // Redisson.
  (input) => input.unsigned(4),
];

export function expandLz4(bytes: Bytes): Bytes {
  if (bytes.startsWith(LZ4_FRAME)) return readFrame(new ByteReader(bytes, 'LZ4'));
  for (const readSize of SIZES) {
    const input = new ByteReader(bytes, 'LZ4');
    const expanded = attempt(() => {
      const size = readSize(input);
      if (size > bytes.length * MAX_RATIO) return undefined;
      return readBlock(input, bytes.length, new Output(input)).expect(size).bytes;
    });
    if (expanded !== undefined) return expanded;
  }
  throw new DecodeError(msg('codecs.notValidLz4'));
}
