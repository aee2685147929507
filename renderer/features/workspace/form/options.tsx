import { Checkbox, NativeSelect } from '@mantine/core';
import { type ServerForm, serverFormSchema } from '../../../../shared/connection-form.ts';
import type { Side } from '../../../../shared/settings/mapping.ts';
import { Hint } from '../../../ui/states.tsx';
import { t } from '../text.ts';
import { fieldsOf, Pair, type Part } from './fields.tsx';
import classes from './form.module.css';

const MODES = serverFormSchema.shape.mode.unwrap();

export function TlsFields(part: Part<ServerForm['tls']>) {
  const { text, secret } = fieldsOf(part);
  const { values, onChange } = part;
  return (
    <div className={classes.group}>
      <Pair>
        {text('ca', t('form.ca'), { placeholder: t('form.caHint') })}
        {text('servername', t('form.servername'), { placeholder: t('form.servernameHint') })}
        {text('cert', t('form.cert'))}
        {text('key', t('form.key'))}
        {values.key && secret('passphrase', t('form.passphrase'))}
      </Pair>
      <Checkbox
        label={t('form.verify')}
        description={!values.verify && t('form.unverified')}
        checked={values.verify}
        onChange={({ target }) => onChange({ ...values, verify: target.checked })}
      />
    </div>
  );
}

export function SshFields(part: Part<ServerForm['ssh']>) {
  const { text, secret } = fieldsOf(part);
  return (
    <div className={classes.group}>
      <Pair narrow>
        {text('host', t('form.sshHost'))}
        {text('port', t('form.sshPort'), { placeholder: '22' })}
      </Pair>
      <Pair>
        {text('user', t('form.sshUser'))}
        {secret('password', t('form.sshPassword'))}
        {text('key', t('form.sshKey'), { placeholder: t('form.sshKeyHint') })}
        {part.values.key && secret('passphrase', t('form.sshPassphrase'))}
      </Pair>
      <Hint>{t('form.sshNote')}</Hint>
    </div>
  );
}

function SentinelFields(part: Part<ServerForm['sentinel']>) {
  const { text, secret } = fieldsOf(part);
  return (
    <>
      <Pair>
        {text('name', t('form.master'))}
        {text('nodes', t('form.sentinels'), { placeholder: t('form.sentinelsHint') })}
        {text('username', t('form.sentinelUser'))}
        {secret('password', t('form.sentinelPassword'))}
      </Pair>
      <Hint>{t('form.sentinelNote')}</Hint>
    </>
  );
}

export const usesMore = ({
  socket,
  mode,
  timezone,
  schema,
  prefersTls,
  allowPublicKeyRetrieval,
}: ServerForm): boolean =>
  socket !== '' || mode !== 'detect' || timezone !== '' || schema !== '' || prefersTls || allowPublicKeyRetrieval;

export function MoreFields({ side, ...part }: Part<ServerForm> & { side: Side }) {
  const { values, onChange } = part;
  return (
    <div className={classes.group}>
      {side === 'redis' && (
        <NativeSelect
          label={t('form.mode')}
          data={t.options('form.modes', MODES.options)}
          value={values.mode}
          onChange={({ target }) => onChange({ ...values, mode: MODES.parse(target.value) })}
        />
      )}
      {values.mode === 'sentinel' && (
        <SentinelFields values={values.sentinel} onChange={(sentinel) => onChange({ ...values, sentinel })} />
      )}
      {!values.variable && fieldsOf(part).text('socket', t('form.socket'), { placeholder: t('form.socketHint') })}
      {side === 'sql' && !values.variable && (
        <>
          {values.dialect === 'postgres' &&
            fieldsOf(part).text('schema', t('form.schema'), { placeholder: t('form.schemaHint') })}
          {fieldsOf(part).text('timezone', t('form.timezone'), { placeholder: t('form.timezoneHint') })}
          <Checkbox
            label={t('form.prefersTls')}
            disabled={values.tls.on}
            checked={values.prefersTls && !values.tls.on}
            onChange={({ target }) => onChange({ ...values, prefersTls: target.checked })}
          />
        </>
      )}
      {side === 'sql' && values.dialect === 'mysql' && (
        <Checkbox
          label={t('form.publicKey')}
          checked={values.allowPublicKeyRetrieval}
          onChange={({ target }) => onChange({ ...values, allowPublicKeyRetrieval: target.checked })}
        />
      )}
    </div>
  );
}
