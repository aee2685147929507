import { compressionsAlgorithms } from '@platformatic/kafka';

export { Consumer } from '@platformatic/kafka';

const XERIAL_MAGIC = Buffer.from('\x82SNAPPY\0', 'latin1');
/** The magic and two version numbers. */
const XERIAL_HEADER_BYTES = 16;

const { snappy } = compressionsAlgorithms;
const expandBlock = snappy.decompressSync;

// The library reads only bare Snappy. Java's producer sends xerial's framing: a header, then blocks with their lengths.
Object.assign(snappy, {
  decompressSync(data: Parameters<typeof expandBlock>[0]): Buffer {
    const packed = Buffer.isBuffer(data) ? data : data.buffer;
    if (!XERIAL_MAGIC.equals(packed.subarray(0, XERIAL_MAGIC.length))) return expandBlock(packed);
    const blocks: Buffer[] = [];
    for (let at = XERIAL_HEADER_BYTES; at < packed.length; ) {
      const end = at + 4 + packed.readUInt32BE(at);
      blocks.push(expandBlock(packed.subarray(at + 4, end)));
      at = end;
    }
    return Buffer.concat(blocks);
  },
});
