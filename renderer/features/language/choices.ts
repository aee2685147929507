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
