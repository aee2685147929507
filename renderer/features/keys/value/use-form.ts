import { useMemo, useRef, useState } from 'react';
import { textOf, utf8 } from '../../../../shared/bytes.ts';
import type { StoredValue } from '../../../../shared/keys/values.ts';
import { api } from '../../../api/client.ts';
import { useCall } from '../../../ui/calls.ts';
import { formatSize } from '../../../ui/format.ts';
import { errorText } from '../../../ui/translated.ts';
import { t } from '../text.ts';
import { decodedForm, type Form, hexForm, isDocument, jsonForm, textForm, type View } from './forms.ts';

/** A value in the view that the user chose or, until they do, in the one that suits it. */
export function useForm({ bytes, size }: StoredValue, initialDecoder?: string) {
  const [chosen, setView] = useState<View | undefined>(initialDecoder === 'text' ? 'text' : undefined);
  const [decoder, setDecoder] = useState(initialDecoder === 'text' ? undefined : initialDecoder);
  const partial = bytes.length < size;
  const json = useMemo(() => [textOf(bytes)].find(isDocument), [bytes]);
  const decoding = useCall(partial ? null : (signal) => api.keys.decode({ bytes, encoding: decoder }, { signal }), [
    bytes,
    decoder,
  ]);
  const { data: decoded, error } = decoding;
  const waiting = !partial && decoded === undefined && !error;

  const suited = decoded ? 'decoded' : json ? 'json' : 'text';
  const view = chosen === undefined || (chosen === 'json' && !json) ? suited : chosen;
  const form = useMemo((): Form => {
    const raw = view === 'hex' ? hexForm(bytes) : textForm(bytes);
    if (partial)
      return {
        ...raw,
        bytesOf: undefined,
        note: t('value.partial', { shown: formatSize(bytes.length), size: formatSize(size) }),
      };
    if (view === 'json' && json) return jsonForm(json, utf8);
    if (view !== 'decoded') return raw;
    if (decoded) return decodedForm(bytes, decoded);
    return { ...raw, bytesOf: undefined, note: error ? errorText(error) : t('value.notEncoded') };
  }, [view, bytes, size, partial, json, decoded, error]);

  // Until a changed value is decoded the last one stays up, so that the editor neither flickers nor loses its place.
  const shown = useRef<{ view: View; form: Form; before: typeof bytes; encoding?: string }>(undefined);
  if (!waiting) shown.current = { view, form, before: bytes, encoding: decoded?.encoding };
  return { shown: shown.current, setView, decoder, setDecoder, unavailable: { json: !json, decoded: partial } };
}
