import type { DesktopBridge } from '../../shared/api/desktop.ts';
import { createLink, type Link } from '../../shared/api/link.ts';
import { MAX_FRAME_BYTES, SOCKET_PATH, SOCKET_PROTOCOL } from '../../shared/api/transport.ts';
import { t } from '../ui/text.ts';

declare global {
  interface Window {
    keyrow?: DesktopBridge;
  }
}

/** Moves the token from the address, where it would be bookmarked and shared, to this tab's storage. */
function takeToken(): string {
  const given = /^#token=([\w-]+)$/.exec(location.hash)?.[1];
  if (given) {
    sessionStorage.setItem('token', given);
    history.replaceState(null, '', location.pathname);
  }
  return sessionStorage.getItem('token') ?? 'none';
}

function overIpc(bridge: DesktopBridge): Link {
  const link = createLink(bridge.send);
  bridge.connect(link.receive);
  return link;
}

function overWebSocket(onOpen: (link: Link) => void, onClose: (link: Link) => void): void {
  const socket = new WebSocket(`ws://${location.host}${SOCKET_PATH}`, [SOCKET_PROTOCOL, takeToken()]);
  socket.binaryType = 'arraybuffer';
  const link = createLink((frame) => {
    if (frame.length > MAX_FRAME_BYTES) throw new Error(t('tooLarge', { megabytes: MAX_FRAME_BYTES / 2 ** 20 }));
    socket.send(frame);
  });
  socket.onopen = () => onOpen(link);
  socket.onmessage = ({ data }) => link.receive(data);
  socket.onclose = () => {
    link.close();
    onClose(link);
  };
}

/** Makes one attempt to reach the backend. `onClose` follows a failed attempt too. */
export function connect(onOpen: (link: Link) => void, onClose: (link: Link) => void): void {
  if (window.keyrow) onOpen(overIpc(window.keyrow));
  else overWebSocket(onOpen, onClose);
}
