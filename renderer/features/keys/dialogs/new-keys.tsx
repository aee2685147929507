import { Button, Checkbox, FileInput, SegmentedControl } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useState } from 'react';
import { type Bytes, showBytes } from '../../../../shared/bytes.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import type { NewContents } from '../../../../shared/keys/edits.ts';
import { KEY_TYPES, type KeyType } from '../../../../shared/keys/values.ts';
import { api } from '../../../api/client.ts';
import { useAction } from '../../../ui/calls.ts';
import { Note } from '../../../ui/states.tsx';
import { makeEdit, noteSaved, previewImport } from '../edit.tsx';
import { Pairs } from '../parts.tsx';
import { openKey, useReadOnly } from '../store.ts';
import { t } from '../text.ts';
import { BLANK, BytesInput, bytesOf, Lines, NOTHING, pairsOf, typedOf } from './BytesInput.tsx';
import { FormDialog } from './Dialog.tsx';
import { ExpiryInput, expiryChoice, expiryOf } from './ExpiryInput.tsx';

const COLUMNS = {
  hash: ['field', 'value'],
  stream: ['field', 'value'],
  list: ['value'],
  set: ['member'],
  zset: ['member', 'score'],
} as const;

function contentsOf(type: KeyType, value: Bytes, pairs: [Bytes, Bytes][]): NewContents {
  if (type === 'string') return { type, value };
  if (type === 'zset') return { type, scored: pairs };
  return type === 'list' || type === 'set' ? { type, items: pairs.map(([item]) => item) } : { type, pairs };
}

export function NewKeyDialog({ name: given }: { name?: Bytes }) {
  const [name, setName] = useState(given === undefined ? NOTHING : typedOf(given));
  const [type, setType] = useState<KeyType>('string');
  const [value, setValue] = useState(NOTHING);
  const [lines, setLines] = useState([BLANK]);
  const [expiry, setExpiry] = useState(expiryChoice('never'));

  async function create() {
    const key = bytesOf(name);
    if (key === '' && given !== '') throw new KeyrowError('invalid', t('form.needsName'));
    const contents = contentsOf(type, bytesOf(value), pairsOf(lines));
    const made = await makeEdit({ kind: 'create', key, contents, expiry: expiryOf(expiry) });
    if (made) openKey(key);
    return made;
  }

  return (
    <FormDialog title={t('form.newKey')} size="lg" act={t('form.create')} onSubmit={create}>
      <BytesInput autofocus label={t('form.name')} value={name} onChange={setName} />
      <SegmentedControl
        aria-label={t('form.type')}
        data={t.options('types', KEY_TYPES)}
        value={type}
        onChange={setType}
      />
      {type === 'string' ? (
        <BytesInput multiline label={t('entries.value')} value={value} onChange={setValue} />
      ) : (
        <Lines names={COLUMNS[type].map((column) => t(`entries.${column}`))} lines={lines} onChange={setLines} />
      )}
      <ExpiryInput value={expiry} onChange={setExpiry} />
    </FormDialog>
  );
}

const CONDITIONS = { always: undefined, nx: 'NX', xx: 'XX' } as const;

/** `SET` with its options, `MSET` and `MGET`. */
export function StringsDialog() {
  const [lines, setLines] = useState([BLANK]);
  const [when, setWhen] = useState<keyof typeof CONDITIONS>('always');
  const [expiry, setExpiry] = useState(expiryChoice('keep'));
  const [showsPrevious, setShowsPrevious] = useInputState(false);
  const [read, setRead] = useState<{ title: string; pairs: [string, string | undefined][] }>();
  const readOnly = useReadOnly();
  const pairs = pairsOf(lines);
  const keys = pairs.map(([key]) => key);

  const show = (title: string, values: (Bytes | null | undefined)[]) =>
    setRead({
      title,
      pairs: keys.map((key, at) => {
        const value = values[at];
        return [showBytes(key), typeof value === 'string' ? showBytes(value) : undefined];
      }),
    });

  const get = useAction(async (signal) => {
    const values = await api.keys.strings({ keys }, { signal });
    show(
      t('strings.current'),
      values.map((value) => value?.bytes),
    );
  });

  async function set() {
    if (keys.some((key) => key === '')) throw new KeyrowError('invalid', t('form.needsName'));
    const request = {
      pairs,
      condition: CONDITIONS[when],
      expiry: expiry.mode === 'keep' ? expiry.mode : expiryOf(expiry),
    };
    const { run, previous } = await api.keys.setStrings(request);
    if (showsPrevious) show(t(run ? 'strings.previous' : 'strings.current'), previous);
    if (!run) throw new KeyrowError('refused', t(when === 'nx' ? 'strings.nxRefused' : 'strings.xxRefused'));
    noteSaved(run);
    return !showsPrevious;
  }

  return (
    <FormDialog
      title={t('strings.title')}
      size="lg"
      act={t(pairs.length > 1 ? 'strings.setMany' : 'strings.set')}
      disabled={readOnly}
      onSubmit={set}
      otherActions={
        <Button loading={get.pending} onClick={() => get.run()}>
          {t('strings.get')}
        </Button>
      }
    >
      <Lines autofocus names={[t('strings.key'), t('entries.value')]} lines={lines} onChange={setLines} />
      <SegmentedControl
        aria-label={t('strings.condition')}
        data={t.options('strings', ['always', 'nx', 'xx'])}
        value={when}
        onChange={setWhen}
      />
      <ExpiryInput keep value={expiry} onChange={setExpiry} />
      <Checkbox label={t('strings.showPrevious')} checked={showsPrevious} onChange={setShowsPrevious} />
      {read && (
        <Note title={read.title}>
          <Pairs pairs={read.pairs} />
        </Note>
      )}
    </FormDialog>
  );
}

export function ImportDialog() {
  const [file, setFile] = useState<File | null>(null);
  const [replace, setReplace] = useInputState(false);
  const [restartExpiry, setRestartExpiry] = useInputState(false);
  const preview = () => void (file && previewImport(file, { replace, restartExpiry }));
  return (
    <FormDialog title={t('import.title')} act={t('bulk.preview')} disabled={!file} onSubmit={preview}>
      <FileInput
        label={t('import.file')}
        description={t('import.fileHint')}
        placeholder={t('import.choose')}
        value={file}
        onChange={setFile}
      />
      <Checkbox label={t('import.replace')} checked={replace} onChange={setReplace} />
      <Checkbox label={t('import.restart')} checked={restartExpiry} onChange={setRestartExpiry} />
    </FormDialog>
  );
}
