import { Button, TextInput } from '@mantine/core';
import { useDocumentVisibility, useInputState } from '@mantine/hooks';
import { Blocks, CircleSlash, KeyRound } from 'lucide-react';
import { type ComponentType, useEffect, useMemo, useState } from 'react';
import type { Bytes } from '../../../../shared/bytes.ts';
import { isKeyType, type KeyType } from '../../../../shared/keys/values.ts';
import { api } from '../../../api/client.ts';
import { CopyIcon } from '../../../ui/buttons.tsx';
import { useAction, useCall, useStream } from '../../../ui/calls.ts';
import { EmptyState, ErrorNote, ErrorState, Hint, LoadingState, Note } from '../../../ui/states.tsx';
import { RecordPanel } from '../../compare/RecordPanel.tsx';
import { useOpenWorkspace } from '../../workspace/store.ts';
import { HashViewer } from '../collections/HashViewer.tsx';
import { ListViewer } from '../collections/ListViewer.tsx';
import { SetViewer } from '../collections/SetViewer.tsx';
import { SortedSetViewer } from '../collections/SortedSetViewer.tsx';
import { StreamViewer } from '../collections/StreamViewer.tsx';
import { openDialog } from '../dialogs/Dialog.tsx';
import { NewKeyDialog } from '../dialogs/new-keys.tsx';
import { makeEdit } from '../edit.tsx';
import classes from '../keys.module.css';
import { Toolbar, type ViewerProps } from '../parts.tsx';
import { noteEdit, useBrowser, usePreferences, useReadOnly } from '../store.ts';
import { t } from '../text.ts';
import { draftId, setDraft, useDrafts } from '../value/drafts.ts';
import { PlacedValue } from '../value/ValueEditor.tsx';
import { KeyHeader } from './KeyHeader.tsx';

const NUMBER = /^-?\d{1,40}(\.\d{1,40})?$/;

function Counter({ name, whole }: { name: Bytes; whole: boolean }) {
  const [step, setStep] = useInputState('10');
  const add = useAction((_, by: string) => makeEdit({ kind: 'increment', key: name, by }));
  return (
    <Toolbar>
      <Hint mr="auto">{t('counter.label')}</Hint>
      <Button aria-label={t('counter.less')} onClick={() => add.run('-1')}>
        −1
      </Button>
      <Button aria-label={t('counter.more')} onClick={() => add.run('1')}>
        +1
      </Button>
      <TextInput w={90} aria-label={t('counter.step')} value={step} onChange={setStep} />
      <Button onClick={() => add.run(step.trim())}>
        {t(whole && !step.includes('.') ? 'counter.add' : 'counter.addFloat')}
      </Button>
    </Toolbar>
  );
}

function StringViewer({ name: key, info }: ViewerProps) {
  const readOnly = useReadOnly();
  return (
    <PlacedValue
      id={draftId(key)}
      place={{ type: 'string', key }}
      revision={info}
      onSave={(before, value) => makeEdit({ kind: 'setString', key, before, value })}
      above={({ bytes }) => !readOnly && NUMBER.test(bytes) && <Counter name={key} whole={!bytes.includes('.')} />}
    />
  );
}

const OVERDUE_MS = 1500;

interface Props {
  name: Bytes;
  member?: Bytes;
  revision: unknown;
}

/** The row of a mapped key, or of its picked field or member. Nothing for a key that no mapping names. */
function MappedRow({ name: key, member, revision }: Props) {
  const { mappings, sql } = useOpenWorkspace();
  const mapped = sql !== undefined && Object.keys(mappings).length > 0;
  // A read is left to end before the next begins, or a slow server would never be heard from.
  const [asked, setAsked] = useState(revision);
  const records = useCall(
    mapped ? (signal) => api.compare.atKey({ key, member }, { signal }) : null,
    [key, mappings],
    useMemo(() => [asked, member], [asked, member]),
  );
  useEffect(() => void (records.loading || setAsked(revision)), [records.loading, revision]);
  const [isOverdue, setOverdue] = useState(false);
  useEffect(() => {
    setOverdue(false);
    const timer = records.loading ? setTimeout(() => setOverdue(true), OVERDUE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [records.loading]);

  if (records.error)
    return <ErrorNote m="sm" title={t('panel.rowFailed')} error={records.error} onRetry={records.reload} />;
  if (isOverdue) {
    return (
      <div className={classes.mappedRow} role="status">
        <Note m="sm" tone="warn">
          {t('panel.rowOverdue')}
        </Note>
      </div>
    );
  }
  return records.data?.map((record) => (
    <div key={record.mapping} className={classes.mappedRow}>
      <RecordPanel record={record} onChanged={records.reload} />
    </div>
  ));
}

const VIEWERS: Record<KeyType, ComponentType<ViewerProps>> = {
  string: StringViewer,
  hash: HashViewer,
  list: ListViewer,
  set: SetViewer,
  zset: SortedSetViewer,
  stream: StreamViewer,
};

function Gone({ name }: ViewerProps) {
  const draft = useDrafts((drafts) => drafts.get(draftId(name)));
  const actions = (
    <>
      <Button disabled={useReadOnly()} onClick={() => openDialog(<NewKeyDialog name={name} />)}>
        {t('panel.create')}
      </Button>
      {draft && <CopyIcon text={draft.text} label={t('panel.copyDraft')} />}
      {draft && <Button onClick={() => setDraft(draftId(name), undefined)}>{t('value.discard')}</Button>}
    </>
  );
  return <EmptyState icon={CircleSlash} {...t.withAdvice('panel.gone')} actions={actions} />;
}

function ModuleValue({ info: { type } }: ViewerProps) {
  return <EmptyState icon={Blocks} {...t.withAdvice('panel.module', { type })} />;
}

function OpenKey({ name: key, linked }: { name: Bytes; linked?: Bytes }) {
  const [member, setMember] = useState(linked);
  const decoder = useBrowser(({ filter }) => filter.decoder);
  const edits = useBrowser((browser) => browser.edits);
  const visible = useDocumentVisibility() === 'visible';
  const live = usePreferences((preferences) => preferences.live) && visible;
  const watch = useStream(
    (signal) => api.keys.watch({ key, decoder, live }, { signal }),
    [],
    `${edits} ${live} ${decoder}`,
  );
  const info = watch.data;
  if (watch.error) return <ErrorState error={watch.error} onRetry={watch.reload} />;
  if (!info) return <LoadingState />;

  const Viewer = isKeyType(info.type) ? VIEWERS[info.type] : info.type === 'none' ? Gone : ModuleValue;
  return (
    <section className={classes.panel} aria-label={t('panel.label')}>
      <KeyHeader name={key} info={info} onReload={noteEdit} />
      <div className={classes.sides}>
        <div className="fill">
          <Viewer name={key} info={info} member={member} onPick={setMember} />
        </div>
        <MappedRow name={key} member={member} revision={info} />
      </div>
    </section>
  );
}

export function KeyPanel({ name, member }: { name?: Bytes; member?: Bytes }) {
  if (name !== undefined) return <OpenKey key={draftId(name, member)} name={name} linked={member} />;
  return <EmptyState icon={KeyRound} {...t.withAdvice('panel.none')} />;
}
