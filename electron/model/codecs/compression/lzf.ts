import type { Bytes } from '../../../../shared/bytes.ts';
import { ByteReader } from '../byte-reader.ts';
import { Output } from './output.ts';

/** LibLZF's bare stream, as phpredis stores it. */
export function expandLzf(bytes: Bytes): Bytes {
  const input = new ByteReader(bytes, 'LZF');
  const output = new Output(input);
  do {
    const control = input.byte();
    const length = control >= 0xe0 ? 7 + input.byte() : control >> 5;
    if (length === 0) output.literal(control + 1);
    else output.copy((control & 31) * 256 + input.byte() + 1, length + 2);
  } while (!input.done);
  return output.bytes;
}
