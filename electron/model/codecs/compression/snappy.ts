import type { Bytes } from '../../../../shared/bytes.ts';
import { msg } from '../../../../shared/messages/message.ts';
import { ByteReader } from '../byte-reader.ts';
import { MAX_BYTES } from '../codec.ts';
import { Output, tooLarge } from './output.ts';

export const SNAPPY_STREAMS = ['\xff\x06\0\0sNaPpY', '\xff\x06\0\0S2sTwO'];
const CHUNK = { compressed: 0, stored: 1, firstSkippable: 0x80 };
/** What S2 adds to a repeat's length of one, two or three bytes. */
const REPEAT_BASE = [4, 256, 65_536];

function readSize(input: ByteReader): number {
  let size = 0;
  for (let scale = 1, byte = 128; byte >= 128; scale *= 128) {
    byte = input.byte();
    size += (byte & 127) * scale;
    if (!(size <= MAX_BYTES)) throw tooLarge();
  }
  return size;
}

/** S2 is Snappy with one addition: a short copy from distance 0 repeats the last distance. */
function readBlock(input: ByteReader, end: number, output: Output): void {
  const size = output.length + readSize(input);
  let distance = 0;
  while (input.at < end && output.length < size) {
    const tag = input.byte();
    const [kind, high] = [tag & 3, tag >> 2];
    if (kind === 0) output.literal(1 + (high < 60 ? high : input.littleEndian(high - 59)));
    else if (kind === 1) {
      const near = (high >> 3) * 256 + input.byte();
      const short = high & 7;
      const base = near === 0 ? REPEAT_BASE[short - 5] : undefined;
      distance = near || distance;
      output.copy(distance, 4 + (base === undefined ? short : base + input.littleEndian(short - 4)));
    } else {
      distance = input.littleEndian(kind === 2 ? 2 : 4);
      output.copy(distance, high + 1);
    }
  }
  output.expect(input.at === end ? size : -1);
}

function readChunk(input: ByteReader, output: Output): void {
  const [type, length] = [input.byte(), input.littleEndian(3)];
  const end = input.at + length;
  // Data follows its checksum.
  input.take(type >= CHUNK.firstSkippable ? length : 4);
  if (type === CHUNK.compressed) readBlock(input, end, output);
  else if (type === CHUNK.stored) output.literal(length - 4);
  else if (type < CHUNK.firstSkippable) input.fail(msg('codecs.unexpectedDataAtByte', { at: input.at - 8 }));
}

/** A block or a framed stream, of Snappy or S2. */
export function expandSnappy(bytes: Bytes): Bytes {
  const input = new ByteReader(bytes, 'Snappy');
  const output = new Output(input);
  if (SNAPPY_STREAMS.some((header) => bytes.startsWith(header))) while (!input.done) readChunk(input, output);
  else readBlock(input, bytes.length, output);
  return output.bytes;
}
