import type { Translation } from '../translation.ts';

export const desktop: Translation<'desktop'> = {
  file: '파일(&F)',
  openWorkspace: '워크스페이스 열기…',
  closeWorkspace: '워크스페이스 닫기',
  reload: '새로 고침',
  showLog: '로그 보기',
  workspaceFiles: 'Keyrow 워크스페이스',
  notStarted: 'Keyrow를 시작하지 못했습니다',
  unexpected: 'Keyrow에서 예기치 않은 오류가 발생했습니다',
  unexpectedDetail: 'Keyrow는 계속 실행 중입니다. 이 오류와 이후의 오류는 로그에 자세히 기록됩니다.',
  close: '닫기',
  held: '{{mapping}} 엔진이 결정을 기다립니다',
  quitQuestion: '엔진을 중지하고 종료할까요?',
  quitDetail: '다시 시작할 때까지 다음 매핑은 동기화되지 않습니다: {{mappings}}',
  quit: '중지 후 종료',
  stay: '계속 실행',
  discardQuestion: '입력한 내용을 버릴까요?',
  discard: '버리기',
  keepEditing: '계속 편집',
};
