import { Button, Group, Text } from '@mantine/core';
import { ArrowLeftRight, Check, EqualNot } from 'lucide-react';
import type { MappingSettings } from '../../../shared/settings/mapping.ts';
import type { FieldEvidence, Suggestion } from '../../../shared/suggestions.ts';
import { layoutName, Mark, SideName } from '../../ui/marks.tsx';
import { editMapping } from '../mappings/edit-mapping.ts';
import { accept, showSuggestions, useSuggestions } from './store.ts';
import classes from './suggest.module.css';
import { t } from './text.ts';

function traitsOf(settings: MappingSettings): string[] {
  const { encoding = {}, timezone, nullAs, ignore } = settings;
  return [
    layoutName(settings),
    ...(['key', 'field', 'value'] as const).map(
      (part) => encoding[part] && t(`encoding.${part}`, { chain: encoding[part] }),
    ),
    timezone && t('timezone', { zone: timezone }),
    nullAs === undefined ? '' : t('nullAs', { text: nullAs }),
    ignore && t('ignored', { columns: ignore.join(', ') }),
  ].filter((trait): trait is string => Boolean(trait));
}

function Field({ field, column, equal, agrees, total }: FieldEvidence & { total: number }) {
  return (
    <li>
      <Mark icon={agrees ? Check : EqualNot} tone={agrees ? 'ok' : 'warn'} />
      <span className="mono">{field === column ? field : `${field} → ${column}`}</span>
      {equal < total && <span className={classes.dim}>{t('equalIn', { equal, total })}</span>}
    </li>
  );
}

export function SuggestionCard({ suggestion }: { suggestion: Suggestion }) {
  const { name, settings, evidence } = suggestion;
  const { sampled, withRow, fields, example } = evidence;
  const adding = useSuggestions((state) => state.adding);
  const unit = settings.layout === 'hash-field' || settings.layout === 'zset-member' ? settings.layout : 'keys';
  const agreeing = fields.filter((field) => field.agrees).length;

  function adjust() {
    showSuggestions(false);
    editMapping({ name, settings });
  }

  return (
    <li className={classes.card} aria-label={name}>
      <div>
        <div className={`${classes.sides} mono`}>
          <SideName side="redis">{[settings.key, settings.member].filter(Boolean).join(' › ')}</SideName>
          <ArrowLeftRight size={13} className={classes.dim} />
          <SideName side="sql">{[settings.table, settings.value].filter(Boolean).join('.')}</SideName>
        </div>
        <Text className={classes.dim}>{[...traitsOf(settings), t('example', { example })].join(' · ')}</Text>
        <Text mt={6}>
          {t(`rows.${unit}`, { withRow, sampled })}; {t('agree', { agreeing, count: fields.length })}
        </Text>
        <ul className={classes.fields}>
          {fields.map((field) => (
            <Field key={field.column} {...field} total={withRow} />
          ))}
        </ul>
      </div>
      <Group gap="xs" wrap="nowrap">
        <Button aria-label={t('adjustOne', { name })} disabled={adding} onClick={adjust}>
          {t('adjust')}
        </Button>
        <Button aria-label={t('addOne', { name })} disabled={adding} onClick={() => accept([suggestion])}>
          {t('add')}
        </Button>
      </Group>
    </li>
  );
}
