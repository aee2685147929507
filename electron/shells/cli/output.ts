import stringWidth from 'string-width';
import type { Message } from '../../../shared/messages/message.ts';

// Control and direction characters in users' data could drive or disguise the terminal.
const UNSAFE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;
const MAX_CELL_WIDTH = 48;

const codeOf = (character: string, digits: number) => character.charCodeAt(0).toString(16).padStart(digits, '0');

export const inert = (text: string): string =>
  text.replace(UNSAFE, (character) =>
    character < '\x80' ? `\\x${codeOf(character, 2)}` : `\\u${codeOf(character, 4)}`,
  );

const inertLines = (text: string): string => `${text.split('\n').map(inert).join('\n')}\n`;

/** A result, for people. */
export const printText = (text: Message): void => void process.stdout.write(inertLines(String(text)));

/** Progress, a warning or an error. */
export const printNote = (text: Message): void => void process.stderr.write(inertLines(String(text)));

/** Results, for scripts: one object a line. */
export function printJson(...lines: object[]): void {
  const escaped = (line: object) => JSON.stringify(line).replace(UNSAFE, (character) => `\\u${codeOf(character, 4)}`);
  if (lines.length > 0) process.stdout.write(`${lines.map(escaped).join('\n')}\n`);
}

/** Shortens a value that would stretch its column. */
export function clip(text: string): string {
  const characters = [...text.slice(0, MAX_CELL_WIDTH * 2 + 2)];
  return characters.length > MAX_CELL_WIDTH ? `${characters.slice(0, MAX_CELL_WIDTH - 1).join('')}…` : text;
}

export function printTable(header: string[], messages: Message[][]): void {
  const rows = messages.map((row) => row.map(String));
  const cells = [header, ...rows].map((row) => row.map(inert));
  const widths = header.map((_, column) =>
    cells.reduce((most, row) => Math.max(most, stringWidth(row[column] ?? '')), 0),
  );
  const pad = (cell: string, column: number) =>
    cell + ' '.repeat(Math.max(0, (widths[column] ?? 0) - stringWidth(cell)));
  process.stdout.write(`${cells.map((row) => row.map(pad).join('  ').trimEnd()).join('\n')}\n`);
}
