import { app, ipcMain, type MenuItemConstructorOptions } from 'electron';
import { LANGUAGE_CHANNEL } from '../../../shared/api/desktop.ts';
import { type Language, languageOf } from '../../../shared/language.ts';
import { type Message, render, speaker } from '../../../shared/messages/message.ts';

/** Electron names its standard menu items in English, whatever the system's language. */
const koreanRoles = {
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

let ofPage: Language | undefined;

/** The page remembers the user's choice. Until it has loaded, the system decides. */
const language = () => ofPage ?? languageOf(app.getPreferredSystemLanguages());

export function followPageLanguage(onChange: () => void): void {
  ipcMain.on(LANGUAGE_CHANNEL, (_event, tag) => {
    const before = language();
    ofPage = languageOf([String(tag)]);
    if (ofPage !== before) onChange();
  });
}

export const say: ReturnType<typeof speaker> = (id, ...values) => speaker(language())(id, ...values);

export const translated = (message: Message): string => render(message, language());

type Role = keyof typeof koreanRoles;

/** A standard item or menu. In English, Electron names and fills it. `groups` are its items in Korean. */
export function standard(role: Role, ...groups: Role[][]): MenuItemConstructorOptions {
  if (language() === 'en') return { role };
  const submenu = groups.flatMap((group) => [{ type: 'separator' as const }, ...group.map((item) => standard(item))]);
  return { role, label: koreanRoles[role], ...(groups.length > 0 && { submenu: submenu.slice(1) }) };
}
