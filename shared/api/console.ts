import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { Message } from '../messages/message.ts';
import { RECIPE_NAMES } from '../recipes/index.ts';
import { streamOf } from './common.ts';

export const RUN_MODES = ['separate', 'pipeline', 'transaction'] as const;
export type RunMode = (typeof RUN_MODES)[number];

/** One command and its reply, ready to show. */
export interface Exchange {
  /** With any password hidden. */
  command: string;
  /** In the format of `redis-cli`. */
  reply: string;
  failed: boolean;
  /** The reply was longer than is shown. */
  cut: boolean;
  /** Only where the command had a round trip of its own. */
  ms?: number;
  /** Only on a cluster. */
  node?: string;
}

export type Risk = 'erases' | 'blocks' | 'stops' | 'reconfigures' | 'disconnects';

/** What became of a cancelled block. The three counts add up to its commands. */
export interface Cancelled {
  ran: number;
  notRun: number;
  /** They were sent, and the server neither answered nor dropped them. */
  unknown: number;
  /** The first command that was sent and has no reply. */
  waiting?: string;
  /** `reason` is why the server would not stop it. */
  script?: { outcome: 'killed' } | { outcome: 'running'; reason: Message };
}

export type RunEvent =
  /** Nothing was sent. Ask, then run again with `confirmed`. */
  | { type: 'ask'; risks: { command: string; risk: Risk }[] }
  | { type: 'replies'; exchanges: Exchange[] }
  /** `unsent` commands were held back because one that they depend on, such as `MULTI` or `SELECT`, failed. */
  | { type: 'done'; roundTrips: number; ms: number; unsent: number; cancelled?: Cancelled };

interface ConsoleState {
  db: number;
  inTransaction: boolean;
  /** The masters of a cluster; otherwise empty. */
  nodes: string[];
}

export interface CommandDoc {
  /** Such as `SET` or `CONFIG GET`. */
  name: string;
  /** Its arguments, such as `key value [NX|XX]`. */
  syntax: string;
  keywords: string[];
  summary?: string;
  complexity?: string;
}

const sending = z.object({
  confirmed: z.boolean().default(false),
  /** On a cluster, the master for commands that name no key. */
  node: z.string().optional(),
});

export const consoleContract = {
  state: oc.output(type<ConsoleState>()),
  /** Runs a block, one command a line. Aborting does what `cancel` does, without the account. */
  run: oc.input(sending.extend({ text: z.string(), mode: z.enum(RUN_MODES) })).output(streamOf<RunEvent>()),
  /** `keys` and `args` are lines in `redis-cli` quoting. `readOnly` sends `EVAL_RO`. */
  evaluate: oc
    .input(sending.extend({ script: z.string(), keys: z.string(), args: z.string(), readOnly: z.boolean() }))
    .output(streamOf<RunEvent>()),
  /** Stops the running block, on the server too. Its stream then ends with `cancelled`. */
  cancel: oc,
  /** From the server itself. Before Redis 7 it has names only. */
  docs: oc.output(type<CommandDoc[]>()),
  /** Blocks that were run, oldest first, without any line that held a password. */
  history: oc.output(type<string[]>()),
  clearHistory: oc,
};

export interface RecipeRun {
  /** `declined` is the recipe at work: the lock was held, the visitor was already counted, the set was empty. */
  outcome: 'done' | 'declined' | 'failed';
  exchanges: Exchange[];
  /** What Redis holds afterwards. */
  after: Exchange[];
}

const recipeStepSchema = z.object({
  recipe: z.enum(RECIPE_NAMES),
  step: z.string(),
  values: z.record(z.string(), z.string()),
});

export const recipesContract = {
  run: oc.input(recipeStepSchema).output(type<RecipeRun>()),
};
