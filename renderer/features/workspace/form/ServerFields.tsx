import {
  Button,
  Checkbox,
  Group,
  SegmentedControl,
  Stack,
  Text,
  TextInput,
  Title,
  VisuallyHidden,
} from '@mantine/core';
import { ChevronDown, ChevronUp } from 'lucide-react';
import { useState } from 'react';
import { type ServerForm, withUrl } from '../../../../shared/connection-form.ts';
import { DIALECT_NAMES, DIALECTS } from '../../../../shared/dialect.ts';
import type { Message } from '../../../../shared/messages/message.ts';
import type { Side } from '../../../../shared/settings/mapping.ts';
import { DEFAULT_PORTS, notesOn, parseUrl, soleVariable } from '../../../../shared/settings/url.ts';
import { useAction } from '../../../ui/calls.ts';
import { SideName, sideName } from '../../../ui/marks.tsx';
import { ErrorNote, Note } from '../../../ui/states.tsx';
import { errorText, translated } from '../../../ui/translated.ts';
import { t } from '../text.ts';
import { fieldsOf, Pair, type Part } from './fields.tsx';
import { MoreFields, SshFields, TlsFields, usesMore } from './options.tsx';

/** A line of a .env, properties or YAML file, or a redis-cli command, is pasted as it is. */
const AROUND_URL =
  /^(?:(?:export )?[\w.-]+(?:\s*=\s*|: +)(?=["'$]|[\w+.:-]+:\/\/|[^;]*@)|redis-cli -u )?(["']?)(.*)\1$/s;

/** Spreads a URL over the other fields and then empties itself, so that its password does not stay on show. */
function UrlField({ side, values, onChange }: Part<ServerForm> & { side: Side }) {
  const [state, setState] = useState<{ text: string; problem?: string; notes?: Message[] }>({ text: '' });

  function apply(text: string) {
    try {
      const url = text.trim().replace(AROUND_URL, '$2');
      if (!url) return setState({ text: '', notes: state.notes });
      onChange(withUrl(values, side, url));
      setState({ text: '', notes: soleVariable(url) ? [] : notesOn(parseUrl(side, url)) });
    } catch (error) {
      setState({ text, problem: errorText(error) });
    }
  }

  return (
    <TextInput
      aria-label={t('form.url')}
      placeholder={t(`form.urlHints.${side}`)}
      autoComplete="off"
      spellCheck={false}
      ref={(input) => input?.setCustomValidity(state.problem ?? '')}
      value={state.text}
      error={state.problem}
      description={state.notes?.map(translated).join(' ')}
      inputWrapperOrder={['input', 'description', 'error']}
      onChange={({ target, nativeEvent }) => {
        const pasted = nativeEvent instanceof InputEvent && nativeEvent.inputType === 'insertFromPaste';
        if (pasted) apply(target.value);
        else setState({ text: target.value });
      }}
      onBlur={() => apply(state.text)}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' || !state.text) return;
        event.preventDefault();
        apply(state.text);
      }}
    />
  );
}

interface Props extends Part<ServerForm> {
  side: Side;
  /** Resolves to the server's name, or to undefined if the user gave up. */
  test(signal: AbortSignal): Promise<string | undefined>;
}

function AddressFields({ side, ...part }: Part<ServerForm> & { side: Side }) {
  const { text, secret } = fieldsOf(part);
  const { values, onChange } = part;
  if (values.variable) {
    const action = <Button onClick={() => onChange({ ...values, variable: '' })}>{t('form.useFields')}</Button>;
    return <Note action={action}>{t('form.fromVariable', { name: values.variable })}</Note>;
  }
  const disabled = values.socket !== '';
  const port = values.mode === 'sentinel' ? 26379 : DEFAULT_PORTS[side === 'sql' ? values.dialect : side];
  return (
    <>
      <Pair narrow>
        {text('host', t('form.host'), { disabled })}
        {text('port', t('form.port'), { disabled, placeholder: String(port), inputMode: 'numeric' })}
      </Pair>
      <Pair>
        {text('username', t('form.user'), { placeholder: side === 'redis' ? 'default' : undefined })}
        {secret('password', t('form.password'))}
      </Pair>
      {text('database', t('form.database'), { placeholder: side === 'redis' ? '0' : undefined })}
    </>
  );
}

export function ServerFields({ side, test, ...part }: Props) {
  const { values, onChange } = part;
  const [moreWanted, setMoreWanted] = useState<boolean>();
  const more = moreWanted ?? usesMore(values);
  const [tested, setTested] = useState<{ values: ServerForm; product?: string }>();
  const testing = useAction(
    async (signal) => {
      setTested({ values });
      setTested({ values, product: await test(signal) });
    },
    { inline: true },
  );
  const outcome = tested?.values === values ? tested : undefined;

  const isChoice = side === 'sql' && !values.variable;
  const name = isChoice ? DIALECT_NAMES[values.dialect] : sideName(side);

  const toggle = (name: 'tls' | 'ssh') => (
    <Checkbox
      label={t(`form.${name}`)}
      checked={values[name].on}
      onChange={({ target }) => onChange({ ...values, [name]: { ...values[name], on: target.checked } })}
    />
  );

  return (
    <Stack component="section" className="card" gap={10} p={14} pt="sm" bg="var(--kr-panel)" aria-label={name}>
      <Group gap="xs">
        {isChoice ? (
          <>
            <VisuallyHidden component="h2">{name}</VisuallyHidden>
            <SegmentedControl
              aria-label={t('form.dialect')}
              data={DIALECTS.map((value) => ({ value, label: DIALECT_NAMES[value] }))}
              value={values.dialect}
              onChange={(dialect) => onChange({ ...values, dialect })}
            />
          </>
        ) : (
          <Title order={2}>
            <SideName side={side} />
          </Title>
        )}
        {side === 'sql' && <Text c="dimmed">{t('form.optional')}</Text>}
        <Button
          ml="auto"
          aria-label={t('form.testSide', { side: name })}
          loading={testing.pending}
          onClick={() => testing.run()}
        >
          {t('form.test')}
        </Button>
      </Group>
      {outcome && <ErrorNote error={testing.error} />}
      {outcome?.product && (
        <Note tone="ok">
          <span role="status">{t('form.reached', { product: outcome.product })}</span>
        </Note>
      )}
      <UrlField side={side} {...part} />
      <AddressFields side={side} {...part} />
      <Group gap="md">
        {toggle('tls')}
        {toggle('ssh')}
        <Button
          ml="auto"
          size="compact-xs"
          aria-expanded={more}
          rightSection={more ? <ChevronUp size={13} /> : <ChevronDown size={13} />}
          onClick={() => setMoreWanted(!more)}
        >
          {t('form.more')}
        </Button>
      </Group>
      {values.tls.on && <TlsFields values={values.tls} onChange={(tls) => onChange({ ...values, tls })} />}
      {values.ssh.on && <SshFields values={values.ssh} onChange={(ssh) => onChange({ ...values, ssh })} />}
      {more && <MoreFields side={side} {...part} />}
    </Stack>
  );
}
