import { Box, Button, Group, Text } from '@mantine/core';
import { ArrowLeftRight, Check, EqualNot } from 'lucide-react';
import { type MappingSettings, sourceName } from '../../../shared/settings/mapping.ts';
import { type RelationSettings, WHOLE_VALUE } from '../../../shared/settings/related.ts';
import type { FieldEvidence, Suggestion } from '../../../shared/suggestions.ts';
import { layoutName, Mark, SideName } from '../../ui/marks.tsx';
import { editMapping } from '../mappings/edit-mapping.ts';
import { accept, showSuggestions, useSuggestions } from './store.ts';
import classes from './suggest.module.css';
import { t } from './text.ts';

/** Which rows belong, in what order, and what is held of them. */
function selectionOf({ where, orderBy, limit, ignore, values }: MappingSettings | RelationSettings) {
  return [
    where && t('where', { where }),
    orderBy && t('orderBy', { orderBy }),
    limit && t('limit', { limit }),
    values && t('codes', { columns: Object.keys(values).join(', ') }),
    ignore && t('ignored', { columns: ignore.join(', ') }),
  ];
}

function traitsOf(settings: MappingSettings): string[] {
  const { encoding = {}, timezone, nullAs, rows, at } = settings;
  return [
    layoutName(settings),
    rows && t(`holds.${rows}`),
    at && t('at', { at }),
    ...(['key', 'field', 'value'] as const).map(
      (part) => encoding[part] && t(`encoding.${part}`, { chain: encoding[part] }),
    ),
    timezone && t('timezone', { zone: timezone }),
    nullAs === undefined ? '' : t('nullAs', { text: nullAs }),
    ...selectionOf(settings),
  ].filter((trait): trait is string => Boolean(trait));
}

function Field({ field, column, equal, agrees, total }: FieldEvidence & { total: number }) {
  return (
    <Group component="li" gap={4} wrap="nowrap">
      <Mark icon={agrees ? Check : EqualNot} tone={agrees ? 'ok' : 'warn'} />
      <span className="mono">{field === column ? field : `${field} → ${column}`}</span>
      {equal < total && <span className="dim">{t('equalIn', { equal, total })}</span>}
    </Group>
  );
}

function Fields({ fields, total }: { fields: FieldEvidence[]; total: number }) {
  return (
    <Group component="ul" gap="0 20px" mt={2}>
      {fields.map((field) => (
        <Field key={`${field.field} ${field.column}`} {...field} total={total} />
      ))}
    </Group>
  );
}

interface TreeProps {
  related?: Record<string, RelationSettings>;
  /** The evidence for these rows and for those below them. */
  fields: FieldEvidence[];
  total: number;
}

/** The evidence for some rows' own fields, then each of their relations with the evidence for it. */
function Tree({ related = {}, fields, total }: TreeProps) {
  const memberOf = ({ field }: FieldEvidence) =>
    WHOLE_VALUE in related
      ? [field, WHOLE_VALUE, field.replace(/^\[\]\.?/, '')]
      : (/^(?:\[\]\.)?([^.[]*)(?:\[\])?\.?(.*)$/s.exec(field) ?? []);
  return (
    <>
      <Fields fields={fields.filter((field) => !Object.hasOwn(related, memberOf(field)[1] ?? ''))} total={total} />
      {Object.entries(related).map(([name, relation]) => {
        const { table, through, join, many, count } = relation;
        const joined = Object.entries(join).map((pair) => pair.join(' = '));
        const how = through ? t('through', { table: through.table }) : joined.join(', ');
        const own = fields
          .filter((field) => memberOf(field)[1] === name)
          .map((field) => {
            const column = field.column.replace(`${table}.`, '');
            return { ...field, field: memberOf(field)[2] || column, column };
          });
        return (
          <Box key={name} className="nested" pl={10} mt={6}>
            {name !== WHOLE_VALUE && <b className="mono">{name}</b>} <SideName side="sql">{table}</SideName>{' '}
            <span className="dim">
              {[t(`holds.${count ? 'count' : many ? 'list' : 'one'}`), how, ...selectionOf(relation)]
                .filter(Boolean)
                .join(' · ')}
            </span>
            <Tree related={relation.related} fields={own} total={total} />
          </Box>
        );
      })}
    </>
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
        <Group className="mono" gap="0 8px" fw={600}>
          <SideName side="redis">{[settings.key, settings.member].filter(Boolean).join(' › ')}</SideName>
          <ArrowLeftRight size={13} className="dim" />
          <SideName side="sql">{[sourceName(settings), settings.value].filter(Boolean).join('.')}</SideName>
        </Group>
        <Text className="dim">{[...traitsOf(settings), t('example', { example })].join(' · ')}</Text>
        <Text mt={6}>
          {t(`rows.${unit}`, { withRow, sampled })}; {t('agree', { agreeing, count: fields.length })}
        </Text>
        <Tree related={settings.related} fields={fields} total={withRow} />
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
