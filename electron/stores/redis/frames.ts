import type { Argument } from './store.ts';

const [STAR, DOLLAR, RETURN, NEWLINE] = [0x2a, 0x24, 0x0d, 0x0a];
/** A mark, a length and two line ends. */
const MOST_AROUND = 15;
/** Shorter text is copied faster by a loop than by a call out of JavaScript. */
const LONG = 48;

const notBytes = () => new TypeError('A Redis argument is text, not bytes: use utf8().');

/** Writes a line, and gives where the next one starts. */
function writeLine(frames: Buffer, start: number, text: string): number {
  if (text.length >= LONG) {
    if (/[\u0100-\uffff]/.test(text)) throw notBytes();
    frames.write(text, start, 'latin1');
  } else {
    for (let at = 0; at < text.length; at++) {
      const byte = text.charCodeAt(at);
      if (byte > 0xff) throw notBytes();
      frames[start + at] = byte;
    }
  }
  const end = start + text.length;
  frames[end] = RETURN;
  frames[end + 1] = NEWLINE;
  return end + 2;
}

/** Commands in RESP, written without a string for each piece. */
export function framesOf(commands: readonly (readonly Argument[])[]): Buffer {
  let room = 0;
  for (const command of commands) {
    room += MOST_AROUND;
    for (const argument of command) room += MOST_AROUND + `${argument}`.length;
  }
  const frames = Buffer.allocUnsafe(room);
  let at = 0;
  for (const command of commands) {
    frames[at] = STAR;
    at = writeLine(frames, at + 1, `${command.length}`);
    for (const argument of command) {
      const text = `${argument}`;
      frames[at] = DOLLAR;
      at = writeLine(frames, writeLine(frames, at + 1, `${text.length}`), text);
    }
  }
  return frames.subarray(0, at);
}
