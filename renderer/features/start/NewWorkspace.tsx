import { Anchor, Text, Title } from '@mantine/core';
import { useState } from 'react';
import { api } from '../../api/client.ts';
import { notifyError } from '../../ui/notify.ts';
import { useUnsaved } from '../../ui/unsaved.ts';
import { choosePath } from '../workspace/actions.ts';
import { ConnectionEditor } from '../workspace/form/ConnectionEditor.tsx';
import { t } from './text.ts';

export function NewWorkspace() {
  const [path, setPath] = useState<string>();
  const [unsaved, setUnsaved] = useState(false);
  useUnsaved(unsaved);
  const choose = () => (path ? setPath(undefined) : choosePath('save').then(setPath, notifyError));
  return (
    <div>
      <Title order={2} fz={17} mb="sm">
        {t('new')}
      </Title>
      <ConnectionEditor
        path={path}
        onUnsaved={setUnsaved}
        submit={(form, given) => api.workspace.create({ form, path, ...given })}
      >
        <Text c="dimmed" style={{ overflowWrap: 'anywhere' }}>
          {path ? t('savedAt') : t('savedHere')} {path && <span className="mono">{path} </span>}
          <Anchor component="button" type="button" c="var(--kr-accent)" inherit underline="always" onClick={choose}>
            {t(path ? 'saveHere' : 'saveElsewhere')}
          </Anchor>
        </Text>
      </ConnectionEditor>
    </div>
  );
}
