export const messages = {
  title: '언어',
  choices: { system: '시스템 설정 따르기', en: 'English', ko: '한국어' },
  command: '언어: {{choice}}',
  keywords: { system: 'system 언어 시스템', en: '언어 영어', ko: 'Korean 언어' },
  translated: '한국어는 AI 모델이 번역했으며, 원어민의 검수를 거치지 않았습니다.',
  reloads: '언어를 바꾸면 창을 새로 고칩니다. 엔진은 계속 실행됩니다.',
};
