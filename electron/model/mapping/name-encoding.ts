import { type Bytes, showBytes } from '../../../shared/bytes.ts';
import { attempt } from '../codecs/codec.ts';
import { decode } from '../codecs/decode.ts';
import { encode } from '../codecs/encode.ts';
import { bareBytes } from './held.ts';

/** How keys, or fields and members, are encoded. `like` is one that exists, whose concrete type new ones take. */
export interface NameEncoding {
  chain: string;
  like?: Bytes;
}

export const PLAIN: NameEncoding = { chain: 'text' };

/** The plain name and its chain, or undefined if `raw` is not in that encoding. Without a chain, a header decides. */
export function decodeName(raw: Bytes, chain?: string): { name: Bytes; chain: string } | undefined {
  if (chain === 'text') return { name: raw, chain };
  const decoded = attempt(() => decode(raw, chain));
  if (!decoded) return undefined;
  const { content, encoding } = decoded;
  return { name: content.kind === 'bytes' ? content.bytes : bareBytes(content.value), chain: encoding };
}

export const encodeName = (name: Bytes, { chain, like }: NameEncoding): Bytes | undefined =>
  chain === 'text' ? name : encode({ kind: 'bytes', bytes: name }, chain, like);

export const showName = (raw: Bytes, chain?: string): string => showBytes(decodeName(raw, chain)?.name ?? raw);
