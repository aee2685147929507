import { z } from 'zod';
import { zodMsg } from '../messages/message.ts';

export const COMPRESSIONS = ['gzip', 'zlib', 'zstd', 'brotli', 'lz4', 'lzf', 'snappy', 'go-redis'] as const;
export const SERIALIZERS = [
  'json',
  'fastjson2',
  'java',
  'kryo',
  'msgpack',
  'php',
  'igbinary',
  'pickle',
  'marshal',
] as const;
/** `text` takes the bytes as they are, and so turns detection off. */
export const CODECS = ['text', ...SERIALIZERS, ...COMPRESSIONS] as const;

export type CompressionName = (typeof COMPRESSIONS)[number];
export type SerializerName = (typeof SERIALIZERS)[number];

export const isCompression = (name: string): name is CompressionName => COMPRESSIONS.some((known) => known === name);

const MAX_CHAIN = 4;

/** A chain of codecs such as `gzip+java`, outermost first, in whatever case and spacing it was typed. */
export const chainSchema = z
  .string(zodMsg('settings.mustBeCodecChain', { codecs: CODECS.join(', ') }))
  .overwrite((chain) => chain.toLowerCase().replace(/\s/g, ''))
  .superRefine((chain, context) => {
    const names = chain.split('+');
    const unknown = names.find((name) => !CODECS.some((known) => known === name));
    const misplaced = names.slice(0, -1).find((name) => !isCompression(name));
    if (unknown !== undefined) context.addIssue(zodMsg('settings.notEncoding', { unknown, codecs: CODECS.join(', ') }));
    else if (misplaced) context.addIssue(zodMsg('settings.mustComeLast', { misplaced }));
    else if (names.length > MAX_CHAIN) context.addIssue(zodMsg('settings.tooManyEncodings', { maxChain: MAX_CHAIN }));
  });

export const encodingSchema = z.strictObject(
  { key: chainSchema.optional(), field: chainSchema.optional(), value: chainSchema.optional() },
  {
    error: (issue) => (issue.code === 'invalid_type' ? zodMsg('settings.mustNameEncodedPart') : undefined),
  },
);
