import { Button, Text, TextInput } from '@mantine/core';
import { useState } from 'react';
import type { Bytes } from '../../../../shared/bytes.ts';
import { useAction } from '../../../ui/calls.ts';
import { makeEdit } from '../edit.tsx';
import classes from '../keys.module.css';
import { useReadOnly } from '../store.ts';
import { t } from '../text.ts';
import { draftId } from '../value/drafts.ts';
import { PlacedValue } from '../value/PlacedValue.tsx';
import type { ViewerProps } from './viewer.ts';

const NUMBER = /^-?\d{1,40}(\.\d{1,40})?$/;

function Counter({ name, whole }: { name: Bytes; whole: boolean }) {
  const [step, setStep] = useState('10');
  const add = useAction((_, by: string) => makeEdit({ kind: 'increment', key: name, by }));
  return (
    <div className={classes.toolbar}>
      <Text fz="xs" c="dimmed" mr="auto">
        {t('counter.label')}
      </Text>
      <Button aria-label={t('counter.less')} onClick={() => add.run('-1')}>
        −1
      </Button>
      <Button aria-label={t('counter.more')} onClick={() => add.run('1')}>
        +1
      </Button>
      <TextInput
        w={90}
        aria-label={t('counter.step')}
        value={step}
        onChange={(event) => setStep(event.currentTarget.value)}
      />
      <Button onClick={() => add.run(step.trim())}>
        {t(whole && !step.includes('.') ? 'counter.add' : 'counter.addFloat')}
      </Button>
    </div>
  );
}

export function StringViewer({ name: key, info }: ViewerProps) {
  const readOnly = useReadOnly();
  return (
    <PlacedValue
      id={draftId(key)}
      place={{ type: 'string', key }}
      revision={info}
      onSave={(before, value) => makeEdit({ kind: 'setString', key, before, value })}
      above={({ bytes }) => !readOnly && NUMBER.test(bytes) && <Counter name={key} whole={!bytes.includes('.')} />}
    />
  );
}
