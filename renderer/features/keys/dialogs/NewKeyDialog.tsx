import { SegmentedControl } from '@mantine/core';
import { useState } from 'react';
import type { Bytes } from '../../../../shared/bytes.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import type { NewContents } from '../../../../shared/keys/edits.ts';
import { KEY_TYPES, type KeyType } from '../../../../shared/keys/values.ts';
import { makeEdit } from '../edit.tsx';
import { openKey } from '../store.ts';
import { t } from '../text.ts';
import { BytesInput, bytesOf, NOTHING, typedOf } from './BytesInput.tsx';
import { FormDialog } from './Dialog.tsx';
import { ExpiryInput, expiryChoice, expiryOf } from './ExpiryInput.tsx';
import { BLANK, Lines, pairsOf } from './Lines.tsx';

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
        data={KEY_TYPES.map((each) => ({ value: each, label: t(`types.${each}`) }))}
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
