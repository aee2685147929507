import zlib from 'node:zlib';
import type { Bytes } from '../../../../shared/bytes.ts';
import { wordingOf } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { CompressionName } from '../../../../shared/settings/encoding.ts';
import { DecodeError, MAX_BYTES } from '../codec.ts';
import { expandLz4, LZ4_FRAME } from './lz4.ts';
import { expandLzf } from './lzf.ts';
import { tooLarge } from './output.ts';
import { expandSnappy, SNAPPY_STREAMS } from './snappy.ts';

interface Compression {
  /** What it may begin with. */
  headers: string[];
  expand(packed: Bytes): Bytes;
  /** Absent where libraries frame the format in several ways, of which the application reads one. */
  pack?(plain: Bytes): Bytes | undefined;
}

type Expander = (packed: Buffer, options: { maxOutputLength: number }) => Buffer;

/** One of Node's own. Its functions are absent where this Node lacks the format. */
const builtIn = (name: string, headers: string[], run?: Expander, pack?: (plain: Buffer) => Buffer): Compression => ({
  headers,
  expand(bytes) {
    if (!run) throw new DecodeError(msg('codecs.needsNewerNode', { name, node: process.versions.node }));
    try {
      return run(Buffer.from(bytes, 'latin1'), { maxOutputLength: MAX_BYTES }).toString('latin1') as Bytes;
    } catch (error) {
      throw error instanceof RangeError
        ? tooLarge()
        : new DecodeError(msg('codecs.notValid', { title: name, reason: wordingOf(error) }));
    }
  },
  pack: (bytes) => pack?.(Buffer.from(bytes, 'latin1')).toString('latin1') as Bytes | undefined,
});

/** go-redis/cache ends a value with a byte that says whether S2 compressed it. */
function expandGoRedis(bytes: Bytes): Bytes {
  const body = bytes.slice(0, -1) as Bytes;
  if (bytes.endsWith('\0')) return body;
  if (bytes.endsWith('\x01')) return expandSnappy(body);
  throw new DecodeError(msg('codecs.notValidGoRedisCache', { count: body.length }));
}

const FORMATS: Record<CompressionName, Compression> = {
  gzip: builtIn('gzip', ['\x1f\x8b\x08'], zlib.gunzipSync, zlib.gzipSync),
  zlib: builtIn('zlib', ['x\x9c', 'x\x01', 'x\xda', 'x^'], zlib.inflateSync, zlib.deflateSync),
  zstd: builtIn('zstd', ['\x28\xb5\x2f\xfd'], zlib.zstdDecompressSync, zlib.zstdCompressSync),
  // The default quality takes seconds for a megabyte, on the thread that serves the window.
  brotli: builtIn('brotli', [], zlib.brotliDecompressSync, (plain) =>
    zlib.brotliCompressSync(plain, { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 5 } }),
  ),
  lz4: { headers: [LZ4_FRAME], expand: expandLz4 },
  lzf: { headers: [], expand: expandLzf },
  snappy: { headers: SNAPPY_STREAMS, expand: expandSnappy },
  'go-redis': { headers: [], expand: expandGoRedis, pack: (plain) => `${plain}\0` as Bytes },
};

export const hasHeader = (bytes: Bytes, name: CompressionName): boolean =>
  FORMATS[name].headers.some((header) => bytes.startsWith(header));

export const expand = (bytes: Bytes, name: CompressionName): Bytes => FORMATS[name].expand(bytes);

export const compress = (bytes: Bytes, name: CompressionName): Bytes | undefined => FORMATS[name].pack?.(bytes);
