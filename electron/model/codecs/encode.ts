import type { Bytes } from '../../../shared/bytes.ts';
import { chainOf, SERIALIZER } from './chain.ts';
import { attempt, type Content } from './codec.ts';
import { compress, expand } from './compression/index.ts';
import { textOrBinary } from './scalars.ts';

/**
 * The inverse of `decode`. `like` is a value as it lies in Redis, whose concrete types are kept: beside a Java `Integer`
 * the text `42` becomes one too. Without it, bytes become the serializer's string. Undefined where the application
 * might not read the result as it read `like`.
 */
export function encode(content: Content, encoding: string, like?: Bytes): Bytes | undefined {
  const { compressions, inner = 'text' } = chainOf(encoding);
  let bytes: Bytes | undefined;
  if (inner === 'text') {
    bytes = content.kind === 'bytes' ? content.bytes : undefined;
  } else {
    const old = like && compressions.reduce((packed, name) => attempt(() => expand(packed, name)) ?? packed, like);
    bytes = SERIALIZER[inner].write?.(content.kind === 'bytes' ? textOrBinary(content.bytes) : content.value, old);
  }
  return compressions.reduceRight((plain, name) => (plain === undefined ? plain : compress(plain, name)), bytes);
}
