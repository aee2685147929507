import type { english } from './text.ts';

export const korean: typeof english = {
  file: '파일(&F)',
  openWorkspace: '워크스페이스 열기…',
  closeWorkspace: '워크스페이스 닫기',
  showLog: '로그 보기',
  workspaceFiles: 'Keyrow 워크스페이스',
  notStarted: 'Keyrow를 시작하지 못했습니다',
  held: (mapping) => `${mapping} 엔진이 결정을 기다립니다`,
  quitQuestion: '엔진을 중지하고 종료할까요?',
  quitDetail: (mappings) => `다시 시작할 때까지 다음 매핑은 동기화되지 않습니다: ${mappings}`,
  quit: '중지 후 종료',
  stay: '계속 실행',
};

/** Electron names its standard menu items in English, whatever the system's language. */
export const koreanRoles = {
  appMenu: 'Keyrow',
  about: 'Keyrow 정보',
  services: '서비스',
  hide: 'Keyrow 가리기',
  hideOthers: '기타 가리기',
  unhide: '모두 보기',
  quit: '종료',
  editMenu: '편집(&E)',
  undo: '실행 취소',
  redo: '다시 실행',
  cut: '잘라내기',
  copy: '복사',
  paste: '붙여넣기',
  selectAll: '모두 선택',
  viewMenu: '보기(&V)',
  reload: '새로 고침',
  toggleDevTools: '개발자 도구',
  resetZoom: '실제 크기',
  zoomIn: '확대',
  zoomOut: '축소',
  togglefullscreen: '전체 화면',
  windowMenu: '창(&W)',
  minimize: '최소화',
  close: '창 닫기',
  help: '도움말(&H)',
};
