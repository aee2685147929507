import { LANGUAGES } from '../../../shared/language.ts';
import { chooseLanguage, languageChoice } from '../../ui/language.ts';
import { t } from './text.ts';

export const choices = (['system', ...LANGUAGES] as const).map((id) => ({
  id,
  label: t(`choices.${id}`),
  chosen: id === languageChoice,
  choose: () => chooseLanguage(id),
}));
