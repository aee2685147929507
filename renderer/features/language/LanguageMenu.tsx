import { ActionIcon, Menu } from '@mantine/core';
import { Check, Languages } from 'lucide-react';
import { LANGUAGES } from '../../../shared/language.ts';
import { languageChoice, rememberLanguage } from '../../ui/language.ts';
import { reloadPage } from '../../ui/unsaved.ts';
import { t } from './text.ts';

export const choices = (['system', ...LANGUAGES] as const).map((id) => ({
  id,
  label: t(`choices.${id}`),
  chosen: id === languageChoice,
  choose: () => id === languageChoice || reloadPage(() => rememberLanguage(id)),
}));

export function LanguageMenu() {
  return (
    <Menu width={260}>
      <Menu.Target>
        <ActionIcon ml="auto" aria-label={t('title')} title={t('title')} style={{ order: 1 }}>
          <Languages size={15} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {choices.map(({ id, label, chosen, choose }) => (
          <Menu.Item
            key={id}
            lang={id === 'system' ? undefined : id}
            aria-current={chosen}
            leftSection={<Check size={14} opacity={chosen ? 1 : 0} />}
            onClick={choose}
          >
            {label}
          </Menu.Item>
        ))}
        <Menu.Divider />
        <Menu.Label fw={400}>{t('translated')}</Menu.Label>
        <Menu.Label fw={400}>{t('reloads')}</Menu.Label>
      </Menu.Dropdown>
    </Menu>
  );
}
