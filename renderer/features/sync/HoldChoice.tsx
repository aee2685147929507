import { Button, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Hold } from '../../../shared/engines.ts';
import { navigate } from '../../app/navigation.ts';
import { Note } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { copy } from '../compare/repairs.ts';
import { editMapping } from '../mappings/edit-mapping.ts';
import { settingsOf } from '../mappings/store.ts';
import { goOn, reviewEngine } from './store.ts';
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
      <div className={classes.ways}>
        <ChoiceCard side={release}>
          <Button onClick={() => reviewEngine(mapping)}>{t('hold.review')}</Button>
        </ChoiceCard>
        <ChoiceCard side={other}>
          <Button onClick={() => run(mapping)}>{t(`hold.${act}`)}</Button>
        </ChoiceCard>
      </div>
    </>
  );
}
