import { Group, Stack, Text, Title } from '@mantine/core';
import type { AdviceExample, Survey } from '../../../shared/api/overview.ts';
import { navigate } from '../../app/navigation.ts';
import { formatSize } from '../../ui/format.ts';
import { Hint } from '../../ui/states.tsx';
import { Value } from '../../ui/Value.tsx';
import { typeName } from '../keys/parts.tsx';
import { ScreenLink, Section } from './parts.tsx';
import { t } from './text.ts';

function remarkOn({ bytes, usual, type }: AdviceExample): string | undefined {
  if (usual)
    return type
      ? t('advice.usualType', { usual: typeName(usual), type: typeName(type) })
      : t('advice.usualShape', { usual });
  return bytes === undefined ? undefined : formatSize(bytes);
}

export function KeyAdvice({ survey: { advice, phase } }: { survey: Survey }) {
  return (
    <Section title={t('advice.title')}>
      {advice.length === 0 && phase !== 'running' && <Text c="dimmed">{t('advice.none')}</Text>}
      <Stack gap="xs">
        {advice.map(({ kind, count, examples }) => (
          <div key={kind} className="card">
            <Group justify="space-between">
              <Title order={3}>{t(`advice.${kind}.title`)}</Title>
              <Text c="var(--kr-warn)" className="figures">
                {t('keys', { count })}
              </Text>
            </Group>
            <Text c="dimmed" mb={6}>
              {t(`advice.${kind}.body`)}
            </Text>
            {examples.map((example) => (
              <Group key={example.key} gap="0 8px" mih={24}>
                <ScreenLink onClick={() => navigate('keys', { key: example.key })}>
                  <Value value={example.label} wrap limit={120} />
                </ScreenLink>
                <Hint style={{ overflowWrap: 'anywhere' }}>{remarkOn(example)}</Hint>
              </Group>
            ))}
          </div>
        ))}
      </Stack>
    </Section>
  );
}
