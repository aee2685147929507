import { Button, Flex, Group, SegmentedControl, SimpleGrid, Stack, Text, TextInput, Title } from '@mantine/core';
import { useState } from 'react';
import type { RecipeRun } from '../../../shared/api/console.ts';
import {
  type InputName,
  RECIPE_NAMES,
  RECIPES,
  type RecipeName,
  type StepName,
} from '../../../shared/recipes/index.ts';
import { api } from '../../api/client.ts';
import { navigate, useParams } from '../../app/navigation.ts';
import { CopyIcon } from '../../ui/buttons.tsx';
import { useAction } from '../../ui/calls.ts';
import { SideBarItem } from '../../ui/SideBarItem.tsx';
import { ErrorNote, Hint, Note } from '../../ui/states.tsx';
import { useOpenWorkspace } from '../workspace/store.ts';
import classes from './console.module.css';
import { t } from './recipe-text.ts';
import { Exchanges } from './Transcript.tsx';

const LANGUAGES = ['ioredis', 'spring'] as const;
const TONES = { done: 'ok', declined: 'dim', failed: 'danger' } as const;

function Trial({ name }: { name: RecipeName }) {
  const { inputs, steps } = RECIPES[name];
  const [values, setValues] = useState(inputs);
  const [last, setLast] = useState<RecipeRun & { step: StepName }>();
  const trial = useAction(
    async (signal, step: StepName) =>
      setLast({ step, ...(await api.recipes.run({ recipe: name, step, values }, { signal })) }),
    { inline: true },
  );
  return (
    <Stack gap="xs">
      <Title order={3}>{t('tryIt', { server: useOpenWorkspace().redis.label })}</Title>
      <SimpleGrid minColWidth={200} spacing="xs">
        {(Object.keys(inputs) as InputName[]).map((input) => (
          <TextInput
            key={input}
            label={t(`inputs.${input}`)}
            spellCheck={false}
            value={values[input]}
            onChange={(event) => setValues({ ...values, [input]: event.currentTarget.value })}
          />
        ))}
      </SimpleGrid>
      <Group gap="xs">
        {(Object.keys(steps) as StepName[]).map((step) => (
          <Button key={step} onClick={() => trial.run(step)}>
            {t(`steps.${step}.act`)}
          </Button>
        ))}
      </Group>
      <ErrorNote error={trial.error} />
      <div role="status">
        {last && !trial.error && (
          <Stack gap={6} className={classes.box}>
            <Note tone={TONES[last.outcome]}>
              {last.outcome === 'failed' ? t('failed') : t(`steps.${last.step}.${last.outcome}`)}
            </Note>
            <Exchanges exchanges={last.exchanges} />
            <Hint mt={4}>{t('after')}</Hint>
            <Exchanges exchanges={last.after} />
          </Stack>
        )}
      </div>
    </Stack>
  );
}

export function Recipes() {
  const name = useParams('console').recipe ?? 'lock';
  const [language, setLanguage] = useState<(typeof LANGUAGES)[number]>('ioredis');
  const code = RECIPES[name][language];
  return (
    <Flex flex={1} mih={0}>
      <nav className={classes.recipes} aria-label={t('list')}>
        {RECIPE_NAMES.map((recipe) => (
          <SideBarItem
            key={recipe}
            label={t(`${recipe}.name`)}
            current={recipe === name}
            onClick={() => navigate('console', { tab: 'recipes', recipe })}
          />
        ))}
      </nav>
      <div className="scroll" key={name}>
        <Stack p="md" maw={980}>
          <div>
            <Title order={2}>{t(`${name}.name`)}</Title>
            <Text c="dimmed" mt={4} maw={720}>
              {t(`${name}.about`)}
            </Text>
          </div>
          <Trial name={name} />
          <Stack gap="xs">
            <Group gap="xs">
              <Title order={3} mr="auto">
                {t('code')}
              </Title>
              <SegmentedControl
                aria-label={t('language')}
                data={LANGUAGES.map((value) => ({ value, label: t(value) }))}
                value={language}
                onChange={setLanguage}
              />
              <CopyIcon text={code} label={t('copy')} />
            </Group>
            <pre className={`${classes.box} mono`}>{code}</pre>
          </Stack>
        </Stack>
      </div>
    </Flex>
  );
}
