import type { RunningCommand } from '../../electron/testing/command.ts';
import type { Book } from './books.ts';
import type { Rig } from './rig.ts';

/** Node's own report of an error that nothing caught. */
export const crashesOf = ({ stderr }: RunningCommand) => (/^\s+at .*:\d+/m.test(stderr) ? [`crashed: ${stderr}`] : []);

/** `keyrow run`, started again whenever it has ended, as a service manager would. */
export class Service {
  command: RunningCommand;
  readonly #rig: Rig;
  readonly #books: Book[];
  readonly #crashes: string[] = [];
  readonly #states = new Map<string, object>();
  /** How much of the command's output `#states` reflects. */
  #read = 0;

  constructor(rig: Rig, books: Book[]) {
    this.#rig = rig;
    this.#books = books;
    this.command = rig.startKeyrow(['run']);
  }

  /** Each engine's last word. Asking also brings an ended process back. */
  states() {
    const { exitCode, signalCode } = this.command.child;
    if (exitCode !== null || signalCode !== null) this.#replace(['run']);
    const { stdout } = this.command;
    const end = stdout.lastIndexOf('\n') + 1;
    for (const text of stdout.slice(this.#read, end).split('\n').slice(0, -1)) {
      const line = JSON.parse(text);
      if (line.type === 'state') this.#states.set(line.mapping, line);
    }
    this.#read = end;
    return this.#books.map((book) => ({ book, ...this.#states.get(book.name) }));
  }

  allAre(...wanted: string[]) {
    return this.states().every(({ state }) => wanted.includes(state));
  }

  /** What a person does who knows that Redis has the newer data. */
  async release() {
    await this.command.stop();
    this.#replace(['run', '--force']);
  }

  /** Answers each of the book's records that is parked with this choice. Resolves to how many there were. */
  async answer(book: Book, choice: 'save' | 'add') {
    const { lines } = await this.#rig.startKeyrow(['parked', book.name, '--choose', choice, '--apply']).ended;
    return lines.at(-1)?.applied ?? 0;
  }

  lastParked() {
    const parked = this.command.lines.filter(({ type }) => type === 'parked');
    return parked.slice(-5).map(({ label, reason }) => `parked: ${label}: ${reason}`);
  }

  takeCrashes() {
    return this.#crashes.splice(0);
  }

  #replace(args: string[]) {
    this.#crashes.push(...crashesOf(this.command));
    this.command = this.#rig.startKeyrow(args);
    this.#states.clear();
    this.#read = 0;
  }
}
