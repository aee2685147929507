import type { Bytes } from '../../../../shared/bytes.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { ByteReader } from '../byte-reader.ts';
import { LimitError, MAX_BYTES } from '../codec.ts';

export const tooLarge = (): LimitError =>
  new LimitError(msg('codecs.expandsTooFar', { maxBytes: MAX_BYTES / 2 ** 20 }));

/**
 * What LZ4, LZF and Snappy expand into: runs of the input, and copies of earlier output. It grows with what is
 * written, never with a size that the data claims. The packages for these formats trust such sizes, or lack S2.
 */
export class Output {
  readonly #input: ByteReader;
  #buffer = Buffer.allocUnsafe(256);
  length = 0;

  constructor(input: ByteReader) {
    this.#input = input;
  }

  literal(length: number): void {
    const run = this.#input.take(length);
    const start = this.#extend(length);
    this.#buffer.write(run, start, 'latin1');
  }

  /** A copy may overlap itself, which repeats its start. */
  copy(distance: number, length: number): void {
    if (distance < 1 || distance > this.length) this.#input.fail(msg('codecs.referenceLeadsNowhere'));
    const start = this.#extend(length);
    const buffer = this.#buffer;
    for (let at = start; at < this.length; at++) buffer[at] = buffer[at - distance] as number;
  }

  /** Fails unless it has the size that its header gave. */
  expect(length: number): this {
    return this.length === length ? this : this.#input.fail(msg('codecs.sizeMismatch'));
  }

  get bytes(): Bytes {
    return this.#buffer.toString('latin1', 0, this.length) as Bytes;
  }

  #extend(length: number): number {
    const start = this.length;
    this.length += length;
    if (this.length > MAX_BYTES) throw tooLarge();
    if (this.length > this.#buffer.length) this.#buffer = Buffer.concat([this.#buffer], 2 * this.length);
    return start;
  }
}
