import { Button, Checkbox, SegmentedControl } from '@mantine/core';
import { useState } from 'react';
import { type Bytes, showBytes } from '../../../../shared/bytes.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import { api } from '../../../api/client.ts';
import { useAction } from '../../../ui/calls.ts';
import { Note } from '../../../ui/states.tsx';
import { noteSaved } from '../edit.tsx';
import { Pairs } from '../parts.tsx';
import { useReadOnly } from '../store.ts';
import { t } from '../text.ts';
import { FormDialog } from './Dialog.tsx';
import { ExpiryInput, expiryChoice, expiryOf } from './ExpiryInput.tsx';
import { BLANK, Lines, pairsOf } from './Lines.tsx';

const CONDITIONS = { always: undefined, nx: 'NX', xx: 'XX' } as const;

/** `SET` with its options, `MSET` and `MGET`. */
export function StringsDialog() {
  const [lines, setLines] = useState([BLANK]);
  const [when, setWhen] = useState<keyof typeof CONDITIONS>('always');
  const [expiry, setExpiry] = useState(expiryChoice('keep'));
  const [showsPrevious, setShowsPrevious] = useState(false);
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
        data={(['always', 'nx', 'xx'] as const).map((value) => ({ value, label: t(`strings.${value}`) }))}
        value={when}
        onChange={setWhen}
      />
      <ExpiryInput keep value={expiry} onChange={setExpiry} />
      <Checkbox
        label={t('strings.showPrevious')}
        checked={showsPrevious}
        onChange={(event) => setShowsPrevious(event.currentTarget.checked)}
      />
      {read && (
        <Note title={read.title}>
          <Pairs pairs={read.pairs} />
        </Note>
      )}
    </FormDialog>
  );
}
