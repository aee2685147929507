import { EditorState } from '@codemirror/state';
import { ActionIcon, Box, Button, Group, SegmentedControl, Text, Tooltip } from '@mantine/core';
import { getHotkeyHandler } from '@mantine/hooks';
import { Download } from 'lucide-react';
import { type ReactNode, useMemo, useRef, useState } from 'react';
import { type Bytes, showBytes, textOf, toArray, utf8 } from '../../../../shared/bytes.ts';
import { hasCode } from '../../../../shared/errors.ts';
import type { Place, StoredValue } from '../../../../shared/keys/values.ts';
import { api } from '../../../api/client.ts';
import { CopyIcon } from '../../../ui/buttons.tsx';
import { CodeEditor } from '../../../ui/CodeEditor.tsx';
import { useAction, useCall } from '../../../ui/calls.ts';
import { formatSize } from '../../../ui/format.ts';
import { saveFile } from '../../../ui/save-file.ts';
import { EmptyState, ErrorNote, ErrorState, LoadingState, Note } from '../../../ui/states.tsx';
import { errorText } from '../../../ui/translated.ts';
import { Value } from '../../../ui/Value.tsx';
import { DecoderSelect, encodingName, Toolbar } from '../parts.tsx';
import { useReadOnly } from '../store.ts';
import { t } from '../text.ts';
import { setDraft, useDrafts } from './drafts.ts';
import { decodedForm, type Form, hexForm, isDocument, jsonForm, textForm, type View } from './forms.ts';

/** A value in the view that the user chose or, until they do, in the one that suits it. */
function useForm({ bytes, size }: StoredValue, initialDecoder?: string) {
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

const VIEWS = ['text', 'json', 'hex', 'decoded'] as const;

/** Otherwise the editor would turn every CR LF into LF. */
const KEEP_LINE_ENDS = [EditorState.lineSeparator.of('\n')];

async function* wholeOf(place: Place, signal: AbortSignal) {
  for await (const piece of await api.keys.download(place, { signal })) yield toArray(atob(piece) as Bytes);
}

interface ValueEditorProps {
  /** Under which its draft is kept. */
  id: string;
  stored: StoredValue;
  /** Where the whole of a partial value can be read. */
  place?: Place;
  decoder?: string;
  autofocus?: boolean;
  /** Resolves to whether it was saved. Without it the value is only shown. */
  onSave?(before: Bytes, value: Bytes): Promise<boolean>;
  /** Redis may hold another value than `stored`. */
  onStale?(): void;
}

export function ValueEditor({ id, stored, place, decoder: given, autofocus, onSave, onStale }: ValueEditorProps) {
  const { shown, setView, decoder, setDecoder, unavailable } = useForm(stored, given);
  const draft = useDrafts((drafts) => drafts.get(id));
  const readOnly = useReadOnly() || !onSave;
  const discard = () => setDraft(id, undefined);
  const download = useAction((signal) => saveFile('value.bin', place ? wholeOf(place, signal) : toArray(stored.bytes)));
  const save = useAction(
    async () => {
      const value = await draft?.form.bytesOf?.(draft.text);
      if (!draft || value === undefined) return;
      try {
        if (value === draft.before || (await onSave?.(draft.before, value))) discard();
      } catch (error) {
        if (hasCode(error, 'conflict')) onStale?.();
        throw error;
      }
    },
    { inline: true },
  );

  const current = draft ?? shown;
  if (!current) return <LoadingState />;
  const { view, form, before } = current;
  const text = draft?.text ?? form.text;
  const conflicts = draft !== undefined && before !== stored.bytes && !save.pending;
  const editable = !readOnly && form.bytesOf !== undefined;
  const trySave = () => draft && !conflicts && !save.pending && save.run();

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: a shortcut for the button inside
    <div className="fill" onKeyDown={getHotkeyHandler([['mod+S', trySave]])}>
      <Toolbar>
        <SegmentedControl
          aria-label={t('value.view')}
          disabled={draft !== undefined}
          data={VIEWS.map((value) => ({
            value,
            label: value === 'decoded' && shown?.encoding ? encodingName(shown.encoding) : t(`value.${value}`),
            disabled: (value === 'json' || value === 'decoded') && unavailable[value],
          }))}
          value={view}
          onChange={setView}
        />
        {view === 'decoded' && (
          <DecoderSelect
            plain={false}
            aria-label={t('value.encoding')}
            disabled={draft !== undefined}
            value={decoder}
            onChange={(next) => {
              setDecoder(next);
              setView('decoded');
            }}
          />
        )}
        <Group gap={6} ml="auto" wrap="nowrap">
          {stored.bytes.length === stored.size && <CopyIcon text={text} label={t('value.copy')} />}
          <Tooltip label={t('value.download')}>
            <ActionIcon
              size="sm"
              aria-label={t('value.download')}
              loading={download.pending}
              onClick={() => download.run()}
            >
              <Download size={14} />
            </ActionIcon>
          </Tooltip>
          {draft && <Button onClick={discard}>{t('value.discard')}</Button>}
          {editable && (
            <Button variant={draft && 'filled'} disabled={!draft || conflicts} loading={save.pending} onClick={trySave}>
              {t('value.save')}
            </Button>
          )}
        </Group>
      </Toolbar>
      {form.note && (
        <Note ml="md" mr="sm" mb="xs">
          {form.note}
        </Note>
      )}
      {conflicts ? (
        <Note ml="md" mr="sm" mb="xs" tone="warn" title={t('value.conflict')}>
          <Text role="alert">{t('value.conflictBody')}</Text>
          <Value value={showBytes(stored.bytes)} against={showBytes(before)} wrap limit={400} />
          <Group gap="xs" mt={6}>
            <Button onClick={discard}>{t('value.takeTheirs')}</Button>
            <Button onClick={() => setDraft(id, { ...draft, before: stored.bytes })}>{t('value.keepMine')}</Button>
          </Group>
        </Note>
      ) : (
        draft && <ErrorNote ml="md" mr="sm" mb="xs" error={save.error} />
      )}
      <Box className="fill" mih={60} p="0 12px 12px 16px">
        <CodeEditor
          key={view}
          fill
          label={t('value.label')}
          language={form.language}
          extensions={KEEP_LINE_ENDS}
          placeholder={t('value.empty')}
          autoFocus={autofocus}
          readOnly={!editable}
          value={text}
          onChange={(typed) => setDraft(id, typed === form.text ? undefined : { before, view, form, text: typed })}
        />
      </Box>
    </div>
  );
}

interface Props extends Omit<ValueEditorProps, 'stored' | 'onStale'> {
  place: Place;
  /** The value is read again when this changes. */
  revision?: unknown;
  above?(stored: StoredValue): ReactNode;
}

/** An editor for the value that lies at a place in Redis. */
export function PlacedValue({ revision, above, ...editor }: Props) {
  const { data, error, reload } = useCall((signal) => api.keys.value(editor.place, { signal }), [editor.id], revision);
  if (data === undefined) return error ? <ErrorState error={error} onRetry={reload} /> : <LoadingState />;
  if (data === null) return <EmptyState title={t('value.gone')} />;
  return (
    <>
      {above?.(data)}
      <ValueEditor {...editor} stored={data} onStale={reload} />
    </>
  );
}
