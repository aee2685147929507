import { type Bytes, escapeBytes, textOf, unescapeBytes, utf8 } from '../../../../shared/bytes.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import { indentJson, jsonProblem, spaceLike } from '../../../../shared/keys/json-layout.ts';
import type { DecodedValue } from '../../../../shared/keys/values.ts';
import { api } from '../../../api/client.ts';
import { translated } from '../../../ui/translated.ts';
import { t } from '../text.ts';

export type View = 'text' | 'json' | 'hex' | 'decoded';

/** A value as it is edited, with the way back to bytes. */
export interface Form {
  text: string;
  language: 'text' | 'json';
  note?: string;
  /** Absent where this form cannot be edited. */
  bytesOf?(text: string): Bytes | Promise<Bytes>;
}

export const isDocument = (text: string | undefined): text is string =>
  text !== undefined && /^\s*[[{]/.test(text) && jsonProblem(text) === undefined;

/** Any control character but a tab or a line end. */
const CONTROL = /[^\P{Cc}\t\n\r]/u;

export function textForm(bytes: Bytes): Form {
  const text = textOf(bytes);
  if (text !== undefined && !CONTROL.test(text)) return { text, language: 'text', bytesOf: utf8 };
  return { text: escapeBytes(bytes), language: 'text', note: t('value.escaped'), bytesOf: unescapeBytes };
}

/** Indented for the eye only: it is saved in the spacing that it had. */
export function jsonForm(json: string, bytesOf: Form['bytesOf']): Form {
  const checked = (edited: string) => {
    const reason = jsonProblem(edited);
    if (reason) throw new KeyrowError('invalid', t('value.notJson', { reason: translated(reason) }));
    return spaceLike(edited, json);
  };
  return { text: indentJson(json), language: 'json', bytesOf: bytesOf && ((edited) => bytesOf(checked(edited))) };
}

const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));

export function hexForm(bytes: Bytes): Form {
  const gapAfter = (at: number) => (at % 16 === 15 ? '\n' : at % 8 === 7 ? '  ' : ' ');
  return {
    text: Array.from(bytes, (byte, at) => HEX[byte.charCodeAt(0)] + gapAfter(at))
      .join('')
      .trimEnd(),
    language: 'text',
    bytesOf(text) {
      const digits = text.replace(/\s/g, '');
      if (digits.length % 2 || /[^\da-f]/i.test(digits)) throw new KeyrowError('invalid', t('value.notHex'));
      return digits.replace(/../g, (pair) => String.fromCharCode(Number.parseInt(pair, 16))) as Bytes;
    },
  };
}

export function decodedForm(before: Bytes, { text, encoding, structured, readOnly }: DecodedValue): Form {
  const bytesOf = readOnly ? undefined : (edited: string) => api.keys.encode({ text: edited, encoding, before });
  if (!structured && isDocument(text)) return { ...jsonForm(text, bytesOf), note: translated(readOnly) };
  return { text, language: structured ? 'json' : 'text', note: translated(readOnly), bytesOf };
}
