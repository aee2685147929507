import { Button, Checkbox, Group, Input, NumberInput, SimpleGrid, Stack, TextInput } from '@mantine/core';
import { type ReactNode, useEffect, useRef } from 'react';
import type { Attempt } from '../../../../shared/api/workspace.ts';
import { type ConnectionForm, serverForm } from '../../../../shared/connection-form.ts';
import type { Answers } from '../../../../shared/questions.ts';
import type { Side } from '../../../../shared/settings/mapping.ts';
import { api } from '../../../api/client.ts';
import { useAction } from '../../../ui/calls.ts';
import { useDraft } from '../../../ui/draft.ts';
import { Form } from '../../../ui/Form.tsx';
import { withQuestions } from '../attempt.ts';
import { ColourChoice } from '../ColourChoice.tsx';
import { RememberChoice } from '../RememberChoice.tsx';
import { SaveError } from '../SaveError.tsx';
import { t } from '../text.ts';
import { ServerFields } from './ServerFields.tsx';

interface Props {
  initial?: Partial<ConnectionForm>;
  /** The file that the form belongs to, if that is settled. */
  path?: string;
  act?: string;
  submit(form: ConnectionForm, given: { answers: Answers; remember: boolean }): Promise<Attempt>;
  onDone?(): void;
  /** Asked for a new `initial`, after the file was changed outside. */
  onReload?(): void;
  /** Told whether the form differs from `initial`. */
  onUnsaved(isUnsaved: boolean): void;
  actions?: ReactNode;
  children?: ReactNode;
}

const SIDES: Side[] = ['redis', 'sql'];
const local = (readOnly = false) => serverForm({ host: '127.0.0.1', readOnly });

export function ConnectionEditor({
  initial,
  path,
  act,
  submit,
  onDone,
  onReload,
  onUnsaved,
  actions,
  children,
}: Props) {
  const {
    draft: form,
    change: set,
    isChanged,
  } = useDraft(
    () => ({
      name: '',
      ...initial,
      redis: initial?.redis ?? local(),
      sql: initial?.sql ?? local(initial?.redis?.readOnly),
    }),
    initial,
  );
  useEffect(() => onUnsaved(isChanged), [onUnsaved, isChanged]);
  // What was answered during a test need not be answered again, until the form changes.
  const answers = useRef<Answers>({});
  const change = (fields: Partial<typeof form>) => {
    answers.current = {};
    set(fields);
  };
  const { redis, sql } = form;
  const hasSql = [sql.variable, sql.database, sql.username, sql.password].some(Boolean);
  const readOnly = redis.readOnly && (sql.readOnly || !hasSql);

  const connect = useAction(
    async () => {
      const filled = { ...form, sql: hasSql ? sql : undefined };
      if (await withQuestions((given) => submit(filled, given), answers.current)) onDone?.();
    },
    { inline: true },
  );
  const test = async (side: Side, signal: AbortSignal) => {
    const server = form[side];
    const outcome = await withQuestions(
      (given) => api.workspace.test({ side, server, path, ...given }, { signal }),
      answers.current,
    );
    return outcome?.result;
  };

  return (
    <Form onSubmit={() => connect.pending || connect.run()}>
      <Stack gap="sm">
        <SimpleGrid cols={2} spacing="sm" style={{ alignItems: 'start' }}>
          {SIDES.map((side) => (
            <ServerFields
              key={side}
              side={side}
              values={form[side]}
              onChange={(values) => change({ [side]: values })}
              test={(signal) => test(side, signal)}
            />
          ))}
        </SimpleGrid>
        <Group align="flex-end" gap="lg">
          <TextInput
            flex={1}
            label={t('form.name')}
            placeholder={t('form.optional')}
            value={form.name}
            onChange={({ target }) => set({ name: target.value })}
          />
          <NumberInput
            w={120}
            label={t('form.rateLimit')}
            title={t('form.rateLimitHint')}
            placeholder={t('form.noLimit')}
            hideControls
            allowDecimal={false}
            allowNegative={false}
            value={form.rateLimit ?? ''}
            onChange={(value) => set({ rateLimit: Number(value) || undefined })}
          />
          <Input.Wrapper label={t('colour')} labelElement="div">
            <ColourChoice value={form.color} onChange={(color) => set({ color })} />
          </Input.Wrapper>
          <Checkbox
            mb={6}
            label={t('readOnly.label')}
            checked={readOnly}
            indeterminate={hasSql && redis.readOnly !== sql.readOnly}
            onChange={() => change({ redis: { ...redis, readOnly: !readOnly }, sql: { ...sql, readOnly: !readOnly } })}
          />
        </Group>
        {children}
        <Stack component="footer" gap="sm">
          <SaveError saving={connect} onReload={onReload} />
          <Group gap="xs" justify="space-between">
            <RememberChoice />
            <Group gap="xs">
              {actions}
              {/* Pressing it can change its words, by applying a typed URL. It must not shrink from under the pointer. */}
              <Button type="submit" variant="filled" miw={act ? undefined : 190} loading={connect.pending}>
                {act ?? t(hasSql ? 'form.connect' : 'form.connectAlone')}
              </Button>
            </Group>
          </Group>
        </Stack>
      </Stack>
    </Form>
  );
}
