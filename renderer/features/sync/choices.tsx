import { Button, Group, SimpleGrid, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import {
  type Choice,
  type EngineStatus,
  type Hold,
  type Parked,
  QUESTIONS,
  type Question,
} from '../../../shared/engines.ts';
import { api } from '../../api/client.ts';
import { navigate } from '../../app/navigation.ts';
import { ignoreSecondClick } from '../../ui/buttons.tsx';
import { useAction, useCall } from '../../ui/calls.ts';
import { confirm } from '../../ui/confirm.tsx';
import { notify, notifyError } from '../../ui/notify.ts';
import { Note } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { copy } from '../compare/repairs.ts';
import { editMapping } from '../mappings/edit-mapping.ts';
import { settingsOf } from '../mappings/store.ts';
import { openPlan } from '../plans/open-plan.ts';
import { goOn, isRunning, reviewEngine } from './store.ts';
import classes from './sync.module.css';
import { t } from './text.ts';

type Side = 'keepRedis' | 'keepSql' | 'rowsGone' | 'wrongMapping' | 'notAdded' | 'added';

async function copyBack(mapping: string): Promise<void> {
  if (await copy(mapping, 'redis')) await goOn(mapping);
}

function openKeys(mapping: string): void {
  navigate('keys', { search: settingsOf(mapping)?.key.split('{')[0] });
}

const OVERWRITE = { release: 'keepRedis', other: 'keepSql', act: 'copyBack', run: copyBack } as const;

const CHOICES = {
  firstPass: OVERWRITE,
  redisReset: OVERWRITE,
  massRemoval: {
    release: 'rowsGone',
    other: 'wrongMapping',
    act: 'editMapping',
    run: (name: string) => editMapping({ name }),
  },
  recount: { release: 'notAdded', other: 'added', act: 'openKeys', run: openKeys },
} as const;

function ChoiceCard({ side, children }: { side: Side; children: ReactNode }) {
  return (
    <div className={classes.way}>
      <Text fw={600}>{t(`hold.${side}`)}</Text>
      <Text c="dimmed">{t(`hold.${side}Hint`)}</Text>
      {children}
    </div>
  );
}

/** Why an engine is held, and both ways out. Neither is the default: only a person knows which side is right. */
export function HoldChoice({ mapping, hold }: { mapping: string; hold: Hold }) {
  const { release, other, act, run } = CHOICES[hold.cause];
  return (
    <>
      <Note
        tone="warn"
        title={t('hold.title')}
        action={<Button onClick={() => goOn(mapping)}>{t('hold.again')}</Button>}
      >
        {translated(hold.reason)} {hold.unshown && t('hold.unshown', { count: hold.unshown })}
      </Note>
      <SimpleGrid cols={2} spacing="xs">
        <ChoiceCard side={release}>
          <Button onClick={() => reviewEngine(mapping)}>{t('hold.review')}</Button>
        </ChoiceCard>
        <ChoiceCard side={other}>
          <Button onClick={() => run(mapping)}>{t(`hold.${act}`)}</Button>
        </ChoiceCard>
      </SimpleGrid>
    </>
  );
}

type Asked = Pick<Parked, 'id' | 'asks'>;

/** The parked records that wait for a person. */
export const useQuestions = ({ mapping, parked, to }: EngineStatus, revision?: unknown): Asked[] =>
  useCall(
    to === 'sql' && parked > 0 ? (signal) => api.sync.questions({ mapping }, { signal }) : null,
    [mapping],
    `${parked} ${revision}`,
  ).data ?? [];

export const canRetry = (engine: EngineStatus): boolean => isRunning(engine) && engine.state !== 'standby';

/** A key that came back has no row to copy, so keeping MySQL's side removes it; saving it makes the row anew. */
const wayOf = (question: Question, choice: Choice) =>
  question === 'returned' ? (choice === 'save' ? 'insert' : 'removeKey') : choice;

/** Resolves to whether the choice was made. */
async function choose(engine: EngineStatus, question: Question, choice: Choice, ids: string[]): Promise<boolean> {
  const { mapping } = engine;
  const way = wayOf(question, choice);
  const title = t(`choices.${way}`);
  if (choice === 'keepSql' || choice === 'deleteRow') {
    const plan = (signal: AbortSignal) => api.sync.planChoice({ mapping, ids, choice }, { signal });
    if (!(await openPlan({ title, plan }))) return false;
  } else {
    const act = t('choices.act', { count: ids.length });
    if (ids.length > 1 && !(await confirm({ title, body: t(`choices.${way}Hint`), act }))) return false;
    await api.sync.answer({ mapping, ids, choice });
  }
  if (canRetry(engine)) await api.sync.retry({ mapping, ids });
  return true;
}

/** A parked record's ways out, for it or for all that are like it. None is the default: only a person knows. */
export function ParkedChoices({ engine, record, all }: { engine: EngineStatus; record: Asked; all: Asked[] }) {
  const choosing = useAction(async (_, question: Question, choice: Choice, ids: string[]) => {
    const isLeftToEngine = (await choose(engine, question, choice, ids)) && !canRetry(engine);
    if (isLeftToEngine) notify(t('choices.later'));
  });
  if (!record.asks) return null;
  const { question, choices } = record.asks;
  return (
    <SimpleGrid minColWidth={170} autoFlow="auto-fit" spacing="xs" mt={6}>
      {choices.map((choice) => {
        const way = wayOf(question, choice);
        const alike = all.filter(({ asks }) => asks?.question === question && asks.choices.includes(choice));
        const run = (ids: string[]) => () => choosing.run(question, choice, ids);
        return (
          <section key={choice} className={classes.way} aria-label={t(`choices.${way}`)}>
            <Text fw={600}>{t(`choices.${way}`)}</Text>
            <Text c="dimmed">{t(`choices.${way}Hint`)}</Text>
            <Group gap="xs">
              <Button disabled={choosing.pending} onClickCapture={ignoreSecondClick} onClick={run([record.id])}>
                {t('choices.one')}
              </Button>
              {alike.length > 1 && (
                <Button onClick={run(alike.map(({ id }) => id))}>{t('choices.all', { count: alike.length })}</Button>
              )}
            </Group>
          </section>
        );
      })}
    </SimpleGrid>
  );
}

/** Says how many records wait for each kind of answer. */
export function QuestionNotices({ engine, onShow }: { engine: EngineStatus; onShow?(): void }) {
  const all = useQuestions(engine);
  return QUESTIONS.map((question) => {
    const ids = all.filter(({ asks }) => asks?.question === question).map(({ id }) => id);
    const review = () => choose(engine, question, 'deleteRow', ids).catch(notifyError);
    const [act, onClick] = question === 'keyLost' ? (['review', review] as const) : (['show', onShow] as const);
    const action = onClick && <Button onClick={onClick}>{t(`questions.${act}`)}</Button>;
    return (
      ids.length > 0 && (
        <Note key={question} tone="warn" action={action}>
          {t(`questions.${question}`, { count: ids.length })}
        </Note>
      )
    );
  });
}
