import type { Frame } from './transport.ts';

/** What the desktop shell's preload gives the page, as `window.keyrow`. */
export interface DesktopBridge {
  /** Starts this page's connection, ending that of the page before it. */
  connect(onFrame: (frame: Frame) => void): void;
  send(frame: Frame): void;
}
