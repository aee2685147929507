import { type Bytes, fromArray } from '../../../shared/bytes.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import { DecodeError, LimitError } from './codec.ts';

/** Items cost far more memory than the one byte that can stand for each. */
const MAX_ITEMS = 2_000_000;
const MAX_NUMBER_BYTES = 1024;

const scratch = new DataView(new ArrayBuffer(8));

/** A cursor that never reads past the end, so no length in the data can make it allocate more than the data holds. */
export class ByteReader {
  readonly bytes: Bytes;
  private readonly title: Message;
  private items = 0;
  at = 0;

  constructor(bytes: Bytes, title: Message) {
    this.bytes = bytes;
    this.title = title;
  }

  get done(): boolean {
    return this.at >= this.bytes.length;
  }

  fail(reason: Message): never {
    throw new DecodeError(msg('codecs.notValid', { title: this.title, reason }));
  }

  /** Charges for an item, or for work that costs as much as several. */
  countItem(weight = 1): void {
    this.items += weight;
    if (this.items > MAX_ITEMS) throw new LimitError(msg('codecs.tooManyItems', { maxItems: MAX_ITEMS }));
  }

  /** Gives `value` if it was the last thing in the data. */
  finish<Result>(value: Result): Result {
    return this.done ? value : this.fail(msg('codecs.trailingData', { at: this.at }));
  }

  peek(): number {
    return this.done ? this.fail(msg('codecs.itIsCutShort')) : this.bytes.charCodeAt(this.at);
  }

  byte(): number {
    const byte = this.peek();
    this.at++;
    return byte;
  }

  take(length: number): Bytes {
    if (!(length >= 0 && length <= this.bytes.length - this.at)) this.fail(msg('codecs.itIsCutShort'));
    this.at += length;
    return this.bytes.slice(this.at - length, this.at) as Bytes;
  }

  /** Takes the bytes before `end`, and passes it. */
  until(end: string): Bytes {
    const taken = this.take(this.bytes.indexOf(end, this.at) - this.at);
    this.at += end.length;
    return taken;
  }

  expect(text: string): void {
    if (this.take(text.length) !== text) this.fail(msg('codecs.unexpectedDataAtByte', { at: this.at - text.length }));
  }

  /** The next few bytes in big-endian order; valid until the next call. */
  view(length: number, littleEndian = false): DataView {
    for (let at = 0; at < length; at++) scratch.setUint8(littleEndian ? length - 1 - at : at, this.byte());
    return scratch;
  }

  /** Big-endian, of up to four bytes. */
  unsigned(length: number): number {
    let number = 0;
    for (let at = 0; at < length; at++) number = number * 256 + this.byte();
    return number;
  }

  littleEndian(length: number): number {
    let number = 0;
    for (let at = 0; at < length; at++) number += this.byte() * 256 ** at;
    return number;
  }

  signed(length: number): number {
    const spare = 32 - 8 * length;
    return (this.unsigned(length) << spare) >> spare;
  }

  long(): bigint {
    return this.view(8).getBigInt64(0);
  }

  /** The integer of any size that big-endian `bytes` hold. Printing one takes more than linear time, hence the limit. */
  bigInteger(bytes: Uint8Array, signed: boolean): bigint {
    if (bytes.length > MAX_NUMBER_BYTES)
      throw new LimitError(msg('codecs.numberTooLong', { maxNumberBytes: MAX_NUMBER_BYTES }));
    this.countItem(bytes.length >> 3);
    const number = BigInt(`0x0${Buffer.from(bytes).toString('hex')}`);
    return signed ? BigInt.asIntN(8 * bytes.length, number) : number;
  }
}

/** The bytes that `fill` puts in a buffer of this length. */
export function packed(length: number, fill: (view: DataView) => void): Bytes {
  const array = new Uint8Array(length);
  fill(new DataView(array.buffer));
  return fromArray(array);
}

/** The last `length` bytes of `number` in big-endian two's complement. */
export const bigEndian = (number: number | bigint, length: number): Bytes =>
  packed(8, (view) => view.setBigInt64(0, BigInt(number))).slice(8 - length) as Bytes;
