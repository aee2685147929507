import zlib from 'node:zlib';
import type { Bytes } from '../../shared/bytes.ts';
import { messageOf } from '../../shared/errors.ts';
import type { CompressionName } from '../../shared/settings/encoding.ts';
import { DecodeError, LimitError, MAX_BYTES } from './codec.ts';

interface Compression {
  /** Brotli has none. */
  headers: string[];
  /** Absent where this Node lacks the format. */
  expand?: (packed: Buffer, options: { maxOutputLength: number }) => Buffer;
  pack?: (plain: Buffer) => Buffer;
}

const FORMATS: Record<CompressionName, Compression> = {
  gzip: { headers: ['\x1f\x8b\x08'], expand: zlib.gunzipSync, pack: zlib.gzipSync },
  zlib: { headers: ['x\x9c', 'x\x01', 'x\xda', 'x^'], expand: zlib.inflateSync, pack: zlib.deflateSync },
  zstd: { headers: ['\x28\xb5\x2f\xfd'], expand: zlib.zstdDecompressSync, pack: zlib.zstdCompressSync },
  brotli: {
    headers: [],
    expand: zlib.brotliDecompressSync,
    // The default quality takes seconds for a megabyte, on the thread that serves the window.
    pack: (plain) => zlib.brotliCompressSync(plain, { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 5 } }),
  },
};

export const hasHeader = (bytes: Bytes, name: CompressionName): boolean =>
  FORMATS[name].headers.some((header) => bytes.startsWith(header));

export function expand(bytes: Bytes, name: CompressionName): Bytes {
  const run = FORMATS[name].expand;
  if (!run) throw new DecodeError(`${name} needs Node 22.15 or newer; this is Node ${process.versions.node}`);
  try {
    return run(Buffer.from(bytes, 'latin1'), { maxOutputLength: MAX_BYTES }).toString('latin1') as Bytes;
  } catch (error) {
    if (error instanceof RangeError) throw new LimitError(`Expands to more than ${MAX_BYTES / 2 ** 20} MB`);
    throw new DecodeError(`Not valid ${name}: ${messageOf(error)}`);
  }
}

export const compress = (bytes: Bytes, name: CompressionName): Bytes | undefined =>
  FORMATS[name].pack?.(Buffer.from(bytes, 'latin1')).toString('latin1') as Bytes | undefined;
