import { Input, SegmentedControl, Stack, TextInput } from '@mantine/core';
import { useState } from 'react';
import { durationMs, durationSchema } from '../../../../shared/duration.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import type { Expiry } from '../../../../shared/keys/edits.ts';
import { formatDateTime } from '../../../ui/format.ts';
import { Hint } from '../../../ui/states.tsx';
import { t } from '../text.ts';
import { FormDialog, openDialog } from './Dialog.tsx';

const MODES = ['never', 'after', 'at', 'today'] as const;

interface ExpiryChoice {
  mode: (typeof MODES)[number] | 'keep';
  duration: string;
  date: string;
}

export const expiryChoice = (mode: ExpiryChoice['mode']): ExpiryChoice => ({ mode, duration: '1h', date: '' });

const endOfToday = (): number => new Date().setHours(24, 0, 0, 0);

/** Throws if what was typed is no expiry. */
export function expiryOf({ mode, duration, date }: ExpiryChoice): Expiry {
  if (mode === 'today') return { at: endOfToday() };
  if (mode === 'after') {
    if (durationMs(duration) === 0) throw new KeyrowError('invalid', t('expiry.needsLength'));
    return { inMs: durationMs(duration) };
  }
  if (mode !== 'at') return null;
  if (!date) throw new KeyrowError('invalid', t('expiry.needsDate'));
  return { at: new Date(date).getTime() };
}

function momentOf({ mode, duration }: ExpiryChoice): number | undefined {
  if (mode === 'today') return endOfToday();
  if (mode !== 'after' || !durationSchema.safeParse(duration).success) return undefined;
  return new Date(Date.now() + durationMs(duration)).getTime() || undefined;
}

interface Props {
  value: ExpiryChoice;
  onChange(value: ExpiryChoice): void;
  /** Offers to leave the expiry as it is. */
  keep?: boolean;
}

export function ExpiryInput({ value, onChange, keep }: Props) {
  const modes: ExpiryChoice['mode'][] = keep ? ['keep', ...MODES] : [...MODES];
  const moment = momentOf(value);
  return (
    <Stack gap={6}>
      <Input.Label labelElement="div">{t('expiry.label')}</Input.Label>
      <SegmentedControl
        aria-label={t('expiry.label')}
        data={t.options('expiry', modes)}
        value={value.mode}
        onChange={(mode) => onChange({ ...value, mode })}
      />
      {value.mode === 'after' && (
        <TextInput
          data-autofocus
          aria-label={t('expiry.duration')}
          placeholder={t('expiry.durationHint')}
          value={value.duration}
          onChange={(event) => onChange({ ...value, duration: event.currentTarget.value })}
        />
      )}
      {value.mode === 'at' && (
        <TextInput
          type="datetime-local"
          step={1}
          aria-label={t('expiry.date')}
          value={value.date}
          onChange={(event) => onChange({ ...value, date: event.currentTarget.value })}
        />
      )}
      {(moment || value.mode === 'after') && (
        <Hint>{moment ? t('expiry.on', { date: formatDateTime(moment) }) : t('expiry.durationHint')}</Hint>
      )}
    </Stack>
  );
}

type Submit = (expiry: Expiry) => unknown;

export function askExpiry(onSubmit: Submit, title = t('expiry.set'), act = t('expiry.set')): void {
  openDialog(<ExpiryDialog title={title} act={act} onSubmit={onSubmit} />);
}

function ExpiryDialog({ title, act, onSubmit }: { title: string; act: string; onSubmit: Submit }) {
  const [choice, setChoice] = useState(expiryChoice('after'));
  return (
    <FormDialog title={title} act={act} onSubmit={() => onSubmit(expiryOf(choice))}>
      <ExpiryInput value={choice} onChange={setChoice} />
    </FormDialog>
  );
}
