import { Languages } from 'lucide-react';
import type { Feature } from '../../app/features.ts';
import { choices, LanguageMenu } from './LanguageMenu.tsx';
import { t } from './text.ts';

export const feature: Feature = {
  slots: { statusBar: LanguageMenu },
  commands: () =>
    choices
      .filter(({ chosen }) => !chosen)
      .map(({ id, label, choose }) => ({
        id: `language-${id}`,
        label: t('command', { choice: label }),
        icon: Languages,
        keywords: t(`keywords.${id}`),
        run: choose,
      })),
};
