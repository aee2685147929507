import { Autocomplete, Button, NativeSelect, Text, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { RadioTower } from 'lucide-react';
import { useState } from 'react';
import type { ChannelMessage, Frame } from '../../../shared/activity.ts';
import type { Channel } from '../../../shared/api/activity.ts';
import { api } from '../../api/client.ts';
import { RunButton } from '../../ui/buttons.tsx';
import { useAction, useCall } from '../../ui/calls.ts';
import type { Column } from '../../ui/DataTable.tsx';
import { Form } from '../../ui/Form.tsx';
import { formatSize } from '../../ui/format.ts';
import { EmptyState } from '../../ui/states.tsx';
import { Value } from '../../ui/Value.tsx';
import { useOpenWorkspace } from '../workspace/store.ts';
import classes from './activity.module.css';
import { PauseButton, TailTable, useTail } from './tail.tsx';
import { t } from './text.ts';

const KINDS = ['channel', 'pattern', 'shard'] as const;

const columns: Column<ChannelMessage>[] = [
  { id: 'channel', header: t('pubsub.channel'), cell: ({ channel }) => <Value value={channel} /> },
  { id: 'message', header: t('pubsub.message'), width: '3fr', cell: ({ text }) => <Value value={text} /> },
  { id: 'size', header: t('pubsub.size'), width: 70, align: 'right', cell: ({ bytes }) => formatSize(bytes) },
];

function Publisher({ shard }: { shard: boolean }) {
  const { isCluster } = useOpenWorkspace().redis;
  const [channel, setChannel] = useInputState('');
  const [text, setText] = useInputState('');
  const [count, setCount] = useState<number>();
  const publish = useAction(async (signal) => {
    setCount(undefined);
    setCount(await api.activity.publish({ channel, text, shard }, { signal }));
  });
  return (
    <Form className="row foot" onSubmit={publish.run}>
      <TextInput
        w={200}
        aria-label={t('pubsub.publishTo')}
        placeholder={t('pubsub.publishTo')}
        value={channel}
        onChange={setChannel}
      />
      <TextInput
        flex={1}
        aria-label={t('pubsub.message')}
        placeholder={t('pubsub.message')}
        value={text}
        onChange={setText}
      />
      <Text c="dimmed" role="status">
        {count !== undefined && t(isCluster ? 'pubsub.publishedOnNode' : 'pubsub.published', { count })}
      </Text>
      <Button type="submit" disabled={channel === ''}>
        {t('pubsub.publish')}
      </Button>
    </Form>
  );
}

export function PubSub() {
  const { readOnly } = useOpenWorkspace().redis;
  const [wanted, setWanted] = useState<Channel>({ channel: '', kind: 'channel' });
  const [subscribed, setSubscribed] = useState(false);
  const channels = useCall((signal) => api.activity.channels(undefined, { signal }), []);
  const tail = useTail<ChannelMessage, Frame<ChannelMessage>>(
    subscribed ? (signal) => api.activity.subscribe(wanted, { signal }) : null,
    [],
  );
  const state = subscribed ? 'waiting' : 'idle';
  const empty = <EmptyState icon={RadioTower} {...t.withAdvice(`pubsub.${state}`, wanted)} />;
  return (
    <>
      <Form className={classes.toolbar} onSubmit={() => setSubscribed(!subscribed)}>
        <NativeSelect
          aria-label={t('pubsub.kind')}
          disabled={subscribed}
          data={t.options('pubsub.kinds', KINDS)}
          value={wanted.kind}
          onChange={(event) => setWanted({ ...wanted, kind: event.currentTarget.value as Channel['kind'] })}
        />
        <Autocomplete
          w={280}
          aria-label={t('pubsub.target')}
          placeholder={t('pubsub.target')}
          readOnly={subscribed}
          data={channels.data ?? []}
          limit={20}
          onFocus={channels.reload}
          value={wanted.channel}
          onChange={(channel) => setWanted({ ...wanted, channel })}
        />
        <RunButton running={subscribed} type="submit" disabled={wanted.channel === ''}>
          {t(subscribed ? 'pubsub.unsubscribe' : 'pubsub.subscribe')}
        </RunButton>
        {subscribed && <PauseButton tail={tail} />}
      </Form>
      {subscribed ? (
        <TailTable
          name="messages"
          label={t('pubsub.messages')}
          tail={tail}
          columns={columns}
          empty={empty}
          details={({ text }) => <Value wrap limit={4000} value={text} />}
        />
      ) : (
        empty
      )}
      {!readOnly && <Publisher shard={wanted.kind === 'shard'} />}
    </>
  );
}
