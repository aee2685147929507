import {
  ActionIcon,
  Group,
  type GroupProps,
  NativeSelect,
  type NativeSelectProps,
  Popover,
  Stack,
} from '@mantine/core';
import { SlidersHorizontal } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Bytes } from '../../../shared/bytes.ts';
import { type Cell, isKeyType, type KeyInfo, type KeyType } from '../../../shared/keys/values.ts';
import { COMPRESSIONS, SERIALIZERS } from '../../../shared/settings/encoding.ts';
import { type Tone, toneColour } from '../../ui/marks.tsx';
import { Placeholder, RecordName, Value } from '../../ui/Value.tsx';
import classes from './keys.module.css';
import { t } from './text.ts';

export interface ViewerProps {
  name: Bytes;
  /** A new object whenever the key may have changed. */
  info: KeyInfo;
  /** The field or member that is picked. */
  member?: Bytes;
  onPick(member: Bytes): void;
}

/** "gzip + Java" for `gzip+java`. */
export const encodingName = (chain: string): string =>
  chain
    .split('+')
    .map((name) => {
      const serializer = SERIALIZERS.find((known) => known === name);
      return serializer ? t(`marks.${serializer}`) : name;
    })
    .join(' + ');

export function CellText({ cell: { text, mark }, isKey }: { cell: Cell; isKey?: boolean }) {
  const keyName = text === '' ? <Placeholder>{t('emptyKey')}</Placeholder> : <RecordName name={text} />;
  return (
    <span className={classes.cell} title={isKey ? undefined : text}>
      <span className="clip">{isKey ? keyName : <Value value={text} />}</span>
      {mark && <span className={classes.mark}>{encodingName(mark)}</span>}
    </span>
  );
}

const TONES: Record<KeyType, Tone> = {
  string: 'dim',
  hash: 'accent',
  list: 'ok',
  set: 'warn',
  zset: 'violet',
  stream: 'redis',
};

/** A module's type goes by the name that the server gives it. */
export const typeName = (type: string): string => (isKeyType(type) ? t(`types.${type}`) : type);

export function TypeName({ type }: { type: string }) {
  if (!isKeyType(type)) return <span title={type}>{type}</span>;
  return <span style={{ color: toneColour(TONES[type]) }}>{typeName(type)}</span>;
}

const CHAINS = [
  ...SERIALIZERS,
  ...COMPRESSIONS,
  ...['gzip', 'zlib', 'zstd', 'go-redis'].map((outer) => `${outer}+msgpack`),
];

interface DecoderProps extends Omit<NativeSelectProps, 'value' | 'onChange'> {
  /** Undefined is "detect". */
  value: string | undefined;
  onChange(decoder: string | undefined): void;
  /** Offers to turn detection off. */
  plain?: boolean;
}

export function DecoderSelect({ value, onChange, plain = true, ...rest }: DecoderProps) {
  const data = [
    { value: '', label: t('decoders.auto') },
    ...(plain ? [{ value: 'text', label: t('decoders.text') }] : []),
    ...CHAINS.map((chain) => ({ value: chain, label: encodingName(chain) })),
  ];
  return (
    <NativeSelect
      data={data}
      value={value ?? ''}
      onChange={(event) => onChange(event.currentTarget.value || undefined)}
      {...rest}
    />
  );
}

/** A button over settings that are seldom needed. */
export function Options({ label, children }: { label: string; children: ReactNode }) {
  return (
    <Popover position="bottom-end" shadow="md" width={220} trapFocus returnFocus>
      <Popover.Target>
        <ActionIcon variant="default" size={30} aria-label={label} title={label}>
          <SlidersHorizontal size={14} />
        </ActionIcon>
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="xs">{children}</Stack>
      </Popover.Dropdown>
    </Popover>
  );
}

export const Toolbar = (props: GroupProps) => <Group flex="none" gap={6} p="0 12px 8px 16px" {...props} />;

/** A quiet line at the foot of a table. */
export function Footer({ children }: { children: ReactNode }) {
  return <div className={classes.footer}>{children}</div>;
}

export function Pairs({ pairs }: { pairs: [name: string, value: string | undefined][] }) {
  return (
    <dl>
      {pairs.map(([name, value], at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: names may repeat, as in a stream's entry
        <div key={at} className={classes.pair}>
          <dt>
            <Value value={name} wrap />
          </dt>
          <dd>
            <Value value={value} wrap limit={20_000} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
