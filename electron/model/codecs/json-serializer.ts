import { type Bytes, textOf, utf8 } from '../../../shared/bytes.ts';
import { msg } from '../../../shared/messages/message.ts';
import { attempt, DecodeError, type Serializer } from './codec.ts';
import { wrappedValue } from './jackson.ts';
import { parseJson, stringifyJson } from './json.ts';
import { isScalar, scalarLike } from './scalars.ts';

export function jsonText(bytes: Bytes): string {
  const text = textOf(bytes);
  if (text === undefined) throw new DecodeError(msg('codecs.notValidJson'));
  return text;
}

/** JSON as the serializer of single values, where the text `abc` is stored with its quotes. */
export const json: Serializer = {
  read: (bytes) => parseJson(jsonText(bytes)),
  write(value, like) {
    const old = like === undefined ? undefined : attempt(() => json.read(like));
    if (old === undefined || value === null || !isScalar(value)) return utf8(stringifyJson(value));
    const inner = wrappedValue(old);
    const typed = scalarLike(value, inner ?? old);
    return utf8(stringifyJson(Array.isArray(old) && inner !== undefined ? old.with(1, typed) : typed));
  },
};
