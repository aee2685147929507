import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { withoutSecrets } from '../../../shared/console/secrets.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { inTurn } from '../../../shared/in-turn.ts';
import { msg } from '../../../shared/messages/message.ts';
import { writeAtomically } from '../../workspace/disk.ts';

const VERSION = 1;
const KEPT_BLOCKS = 500;
const LONGEST_BLOCK = 20_000;

/** What was typed for one server, kept in the data folder. A line that holds a password is never kept. */
export class CommandHistory {
  readonly #path: string;
  readonly #inTurn = inTurn();

  constructor(dataFolder: string, server: string) {
    this.#path = join(dataFolder, 'console', `${hash('sha256', server).slice(0, 16)}.json`);
  }

  /** Oldest first. */
  read(): Promise<string[]> {
    return this.#inTurn(() => this.#load());
  }

  add(typed: string): Promise<void> {
    const block = withoutSecrets(typed);
    return this.#inTurn(async () => {
      if (block === '' || block.length > LONGEST_BLOCK) return;
      const others = (await this.#load()).filter((earlier) => earlier !== block);
      await this.#save([...others, block].slice(-KEPT_BLOCKS));
    });
  }

  /** Resolves when all that was added is on disk. */
  saved(): Promise<void> {
    return this.#inTurn(async () => {});
  }

  clear(): Promise<void> {
    return this.#inTurn(() => this.#save([]));
  }

  async #load(): Promise<string[]> {
    const file = await readFile(this.#path, 'utf8')
      .then(JSON.parse)
      .catch(() => undefined);
    if (file?.version > VERSION) {
      throw new KeyrowError('invalid', msg('tools.historyTooNew', { path: this.#path }));
    }
    return Array.isArray(file?.blocks) ? file.blocks.map(String) : [];
  }

  #save(blocks: string[]): Promise<void> {
    return writeAtomically(this.#path, JSON.stringify({ version: VERSION, blocks }), 0o600);
  }
}
