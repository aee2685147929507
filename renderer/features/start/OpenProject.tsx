import { Button, Group, NativeSelect, Stack, Text, Tooltip } from '@mantine/core';
import { FolderSearch } from 'lucide-react';
import { Fragment } from 'react';
import type { FoundServer, Project } from '../../../shared/api/project.ts';
import type { Purpose } from '../../../shared/api/workspace.ts';
import { DIALECT_NAMES } from '../../../shared/dialect.ts';
import type { Side } from '../../../shared/settings/mapping.ts';
import { api } from '../../api/client.ts';
import { useAction } from '../../ui/calls.ts';
import { ErrorNote, Note } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { choosePath } from '../workspace/actions.ts';
import classes from './start.module.css';
import { t } from './text.ts';

/** A project, and those of its servers that fill the form. */
export interface Opened extends Partial<Record<Side, FoundServer>> {
  project: Project;
}

/** The system's dialog takes either a folder or a file on Windows and Linux, so there each has a button. */
export function ProjectButton({
  hasFileDialog,
  onOpened,
}: {
  hasFileDialog?: boolean;
  onOpened(opened: Opened): void;
}) {
  const reading = useAction(
    async (signal, purpose: Purpose) => {
      const path = await choosePath(purpose);
      if (!path) return;
      const project = await api.project.read({ path }, { signal });
      const chosen = project.servers.filter(({ isChosen }) => isChosen);
      onOpened({ project, ...Object.fromEntries(chosen.map((server) => [server.side, server])) });
    },
    { inline: true },
  );
  return (
    <>
      <Group gap="xs" wrap="nowrap">
        <Tooltip label={t('project.hint')}>
          <Button
            flex={1}
            justify="flex-start"
            leftSection={<FolderSearch size={14} />}
            onClick={() => reading.run('project')}
          >
            {t('project.open')}
          </Button>
        </Tooltip>
        {hasFileDialog && <Button onClick={() => reading.run('projectFile')}>{t('project.openFile')}</Button>}
      </Group>
      <ErrorNote error={reading.error} />
    </>
  );
}

function labelOf({ title, form, side }: FoundServer): string {
  const address = form.variable || form.socket || [form.host, form.port].filter(Boolean).join(':');
  const product = side === 'sql' && !form.variable ? `${DIALECT_NAMES[form.dialect]} ` : '';
  return `${translated(title)} — ${product}${address}${form.database && `/${form.database}`}`;
}

interface Props {
  opened: Opened;
  onChange(opened: Opened): void;
}

function Found({ side, opened, onChange }: Props & { side: Side }) {
  const servers = opened.project.servers.filter((server) => server.side === side);
  const chosen = opened[side];
  const label = t(`project.from.${side}`);
  if (servers.length === 0) return <Text c="dimmed">{t(`project.none.${side}`)}</Text>;
  return (
    <Stack gap={6} role="group" aria-label={label}>
      <NativeSelect
        label={label}
        description={(servers.length > 1 || !chosen) && t('project.choices', { count: servers.length })}
        inputWrapperOrder={['label', 'input', 'description']}
        title={chosen && labelOf(chosen)}
        styles={{ input: { textOverflow: 'ellipsis' } }}
        data={[
          ...servers.map((server, at) => ({ value: String(at), label: labelOf(server) })),
          { value: '-1', label: t('project.unused') },
        ]}
        value={String(chosen ? servers.indexOf(chosen) : -1)}
        onChange={({ target }) => onChange({ ...opened, [side]: servers[Number(target.value)] })}
      />
      <dl className={classes.sources}>
        {chosen?.sources.map(({ field, file, setting }) => (
          <Fragment key={field + setting}>
            <dt>{t(`project.fields.${field}`)}</dt>
            <dd>
              <span className="mono">{setting}</span> <span>{file ?? t('project.byDefault')}</span>
            </dd>
          </Fragment>
        ))}
      </dl>
      {chosen?.notes.map((note) => (
        <Note key={String(note)}>{translated(note)}</Note>
      ))}
    </Stack>
  );
}

/** What was found in a project and where, above the form that it fills. */
export function ProjectFindings({ onOpen, ...props }: Props & { onOpen(path: string): void }) {
  const { folder, workspace, servers, problems } = props.opened.project;
  return (
    <Stack component="section" gap="xs" mb="sm" className={classes.project} aria-label={t('project.found')}>
      <Text c="dimmed" role="status">
        {t('project.read', { folder })}
      </Text>
      {workspace && (
        <Note action={<Button onClick={() => onOpen(workspace)}>{t('project.openWorkspace')}</Button>}>
          {t('project.hasWorkspace')}
        </Note>
      )}
      {problems.map((problem) => (
        <Note key={String(problem)} tone="warn">
          {translated(problem)}
        </Note>
      ))}
      {servers.length > 0 && (
        <div className={classes.found}>
          <Found side="redis" {...props} />
          <Found side="sql" {...props} />
        </div>
      )}
    </Stack>
  );
}
