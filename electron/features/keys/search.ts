import { type Bytes, unescapeBytes, utf8 } from '../../../shared/bytes.ts';
import { escapeGlob } from '../../model/mapping/template.ts';

export interface Search {
  /** A glob with which the server can narrow a scan. */
  match?: Bytes;
  test(bytes: Bytes): boolean;
}

const hexOf = (byte: string): string => `\\x${byte.charCodeAt(0).toString(16).padStart(2, '0')}`;

/** Finds the text as it is typed, and also the bytes that it spells where it has escapes such as `\xff`. */
export function literalSearch(text: string): Search {
  const needles = [...new Set([utf8(text), unescapeBytes(text)])];
  const narrows = text !== '' && needles.length === 1;
  return {
    match: narrows ? (`*${escapeGlob(utf8(text))}*` as Bytes) : undefined,
    test: (bytes) => needles.some((needle) => bytes.includes(needle)),
  };
}

function classOf(members: string): string {
  return members.replace(/\\(.)|(.)-(.)|(.)/gs, (_, escaped?: string, from?: string, to?: string, plain?: string) =>
    from && to ? [from, to].sort().map(hexOf).join('-') : hexOf(escaped ?? plain ?? ''),
  );
}

const GLOB_PART = /\*+|\?|\[(\^?)((?:\\.|[^\]]-.|[^\]])*)\]?|\\?(.)/gs;

/** Redis's glob, in which `\xff` also stands for a byte. */
export function globSearch(text: string): Search {
  const match = utf8(text).replace(/\\x([\da-f]{2})|\\./gis, (part, hex?: string) =>
    hex ? `\\${String.fromCharCode(Number.parseInt(hex, 16))}` : part,
  ) as Bytes;
  const source = match.replace(GLOB_PART, (part, not?: string, members?: string, byte?: string) => {
    if (byte !== undefined) return hexOf(byte);
    if (members !== undefined) return `[${not}${classOf(members)}]`;
    return part === '?' ? '.' : '.*';
  });
  const expression = new RegExp(`^${source}$`, 's');
  return { match, test: (bytes) => expression.test(bytes) };
}
