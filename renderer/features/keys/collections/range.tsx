import { TextInput } from '@mantine/core';
import { useState } from 'react';
import { scoreSchema } from '../../../../shared/keys/values.ts';
import classes from '../keys.module.css';
import { t } from '../text.ts';

const ENDS = ['min', 'max'] as const;
const LABELS = { time: { min: 'from', max: 'to' }, score: { min: 'minScore', max: 'maxScore' } } as const;

/** Bounds that are typed as times, given `unit` (units per second), and otherwise as scores. */
export function useRange(unit: number | undefined) {
  const [typed, setTyped] = useState({ min: '', max: '' });

  function boundOf(end: 'min' | 'max'): string | undefined {
    if (unit === undefined) return scoreSchema.safeParse(typed[end]).data;
    const seconds = new Date(typed[end]).getTime() / 1000;
    // The last second counts in full: the bound is the largest double below the next one.
    const bound = end === 'min' ? seconds * unit : (seconds + 1) * unit * (1 - Number.EPSILON / 2);
    return seconds >= 0 ? String(bound) : undefined;
  }

  const inputs = (
    <div className={classes.toolbar}>
      {ENDS.map((end) => {
        const label = t(`entries.${LABELS[unit === undefined ? 'score' : 'time'][end]}`);
        return (
          <TextInput
            key={end}
            flex={1}
            miw={0}
            maw={250}
            aria-label={label}
            {...(unit === undefined
              ? { placeholder: label }
              : { type: 'datetime-local', step: 1, leftSection: label, leftSectionWidth: 44 })}
            classNames={{ section: classes.bound }}
            error={typed[end] !== '' && boundOf(end) === undefined}
            value={typed[end]}
            onChange={(event) => setTyped({ ...typed, [end]: event.currentTarget.value })}
          />
        );
      })}
    </div>
  );
  return { range: { min: boundOf('min'), max: boundOf('max') }, inputs };
}
