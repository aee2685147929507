import { catalogue } from '../../ui/catalogue.ts';

export const t = catalogue('language', {
  title: 'Language',
  choices: { system: 'Follow the system', en: 'English', ko: '한국어' },
  command: 'Language: {{choice}}',
  keywords: { system: 'system 언어 시스템', en: '언어 영어', ko: 'Korean 언어' },
  translated: 'The Korean is model-translated. No native speaker has reviewed it.',
  reloads: 'Switching reloads the window. Engines keep running.',
});
