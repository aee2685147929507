import { exists, hasFlag } from '@ioredis/commands';
import type { Cancelled } from '../../../shared/api/console.ts';
import { showCommand } from '../../../shared/console/secrets.ts';
import { nameOf, type Words } from '../../../shared/console/words.ts';
import { wordingOf } from '../../../shared/errors.ts';
import type { Answer, ConsoleClient } from './client.ts';

/** Time for replies that are on their way. */
const REPLY_MS = 250;
/** Time for the server to close its end of the connection. */
const HANG_UP_MS = 2000;
const SCRIPT = /^(EVAL|EVALSHA|FCALL)(_RO)?$/;

export interface CancelOutcome extends Pick<Cancelled, 'script'> {
  unanswered: readonly Words[];
  /** The server did not show that it dropped them. */
  mayRun: boolean;
}

export async function settlesWithin(ms: number, work: Promise<unknown>): Promise<boolean> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<boolean>((resolve) => {
    timer = setTimeout(resolve, ms, false);
  });
  return Promise.race([Promise.allSettled([work]).then(() => true), late]).finally(() => clearTimeout(timer));
}

/**
 * Ends a round trip, and finds out what became of the commands that have no reply. The connection is first closed from
 * our side alone. Redis then sends the replies that it owes, drops a blocked command and all behind it, and closes too.
 */
export async function interrupt(client: ConsoleClient, trip: Promise<unknown>): Promise<CancelOutcome> {
  const script = await killScripts(client, trip);
  client.hangUp();
  const hasClosed = script?.outcome !== 'running' && (await settlesWithin(HANG_UP_MS, trip));
  const { unanswered } = client;
  client.close();
  return { script, unanswered, mayRun: !(hasClosed && canBlock(unanswered[0] ?? [])) };
}

function canBlock(words: Words): boolean {
  const name = nameOf(words).toLowerCase();
  return exists(name) && hasFlag(name, 'blocking');
}

/** A script outlives its connection. Redis takes a kill only after `lua-time-limit`, and if the script has written nothing. */
async function killScripts(client: ConsoleClient, trip: Promise<unknown>): Promise<Cancelled['script']> {
  let script: Cancelled['script'];
  while (!(await settlesWithin(REPLY_MS, trip))) {
    const names = client.unanswered.map(nameOf);
    if (names.includes('EXEC')) names.push(...client.state.queued.map(nameOf));
    const name = names.find((other) => SCRIPT.test(other));
    if (!name) break;
    try {
      await client.lastNode?.call(name.startsWith('F') ? 'FUNCTION' : 'SCRIPT', 'KILL');
      script = { outcome: 'killed' };
    } catch (error) {
      const reason = wordingOf(error);
      return String(reason).startsWith('NOTBUSY ') ? script : { outcome: 'running', reason };
    }
  }
  return script;
}

/** A command that was only queued has run once an `EXEC` has given its result. */
export function accountOf(
  commands: readonly Words[],
  answers: Answer[],
  { script, unanswered, mayRun }: CancelOutcome,
): Cancelled {
  const ran = new Set<Words>();
  let queued: Words[] = [];
  for (const { words, reply } of answers) {
    if (reply.type === 'status' && reply.text === 'QUEUED') queued.push(words);
    else ran.add(words);
    if (nameOf(words) === 'EXEC' && reply.type === 'array') for (const each of queued) ran.add(each);
    if (/^(EXEC|DISCARD)$/.test(nameOf(words))) queued = [];
  }
  const endsTransaction = unanswered.some((words) => nameOf(words) === 'EXEC');
  const unknown = new Set(mayRun ? [...unanswered, ...(endsTransaction ? queued : [])] : []);
  const countIn = (some: Set<Words>) => commands.filter((words) => some.has(words)).length;
  const [waiting] = unanswered;
  const counts = { ran: countIn(ran), unknown: countIn(unknown) };
  return {
    ...counts,
    notRun: commands.length - counts.ran - counts.unknown,
    waiting: waiting && showCommand(waiting, 120),
    script,
  };
}
