import { Button, Group, Stack, Text, TextInput } from '@mantine/core';
import { useState } from 'react';
import type { Question } from '../../../shared/questions.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { Form } from '../../ui/Form.tsx';
import { Note } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { useAsking } from './attempt.ts';
import { RememberChoice } from './RememberChoice.tsx';
import { t } from './text.ts';
import classes from './workspace.module.css';

const Facts = ({ items }: { items: string[] }) => <pre className={`${classes.facts} mono`}>{items.join('\n')}</pre>;

function Explanation({ question }: { question: Question }) {
  switch (question.kind) {
    case 'variable':
      return (
        <>
          <Text>{t('question.variable', { name: question.id })}</Text>
          {question.cause && <Note tone="warn">{translated(question.cause)}</Note>}
        </>
      );
    case 'trust':
      return (
        <>
          <Text>{t('question.wouldSend')}</Text>
          <Facts items={question.secrets.map((secret) => translated(secret))} />
          <Text>{t('question.to')}</Text>
          <Facts items={question.destinations.map((place) => translated(place))} />
          <Text c="dimmed">{t('question.trust')}</Text>
        </>
      );
    case 'hostKey':
      return (
        <>
          <Text>{t('question.hostKey', { host: question.host })}</Text>
          <Facts items={[question.fingerprint]} />
        </>
      );
    default:
      return <Text>{translated(question.message)}</Text>;
  }
}

function Answer({ question, settle }: { question: Question; settle(answer: string | undefined): void }) {
  const [value, setValue] = useState('');
  const isTyped = question.kind === 'variable' || question.kind === 'password';
  return (
    <Form onSubmit={() => settle(isTyped ? value : 'yes')}>
      <Stack gap="xs" className="wrap">
        <Explanation question={question} />
        {isTyped && (
          <>
            <TextInput
              type="password"
              autoComplete="off"
              data-autofocus
              label={question.kind === 'variable' ? question.id : t('question.password')}
              value={value}
              onChange={({ target }) => setValue(target.value)}
            />
            <RememberChoice />
          </>
        )}
        <Group justify="flex-end" gap="xs" mt="xs">
          <Button data-autofocus={!isTyped || undefined} onClick={() => settle(undefined)}>
            {t('cancel')}
          </Button>
          <Button type="submit" variant="filled">
            {t(`question.acts.${question.kind}`)}
          </Button>
        </Group>
      </Stack>
    </Form>
  );
}

export function QuestionDialog() {
  const asked = useAsking((state) => state.asked);
  if (!asked) return null;
  const title = t(`question.titles.${asked.question.kind}`);
  return (
    <Dialog
      opened
      onClose={() => asked.settle(undefined)}
      title={title}
      closeOnClickOutside={false}
      zIndex={280}
      size={480}
    >
      <Answer {...asked} />
    </Dialog>
  );
}
