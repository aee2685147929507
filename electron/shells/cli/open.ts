import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { KeyrowError } from '../../../shared/errors.ts';
import { inTurn } from '../../../shared/in-turn.ts';
import type { Answers, Question } from '../../../shared/questions.ts';
import { nodeHost } from '../../workspace/node-host.ts';
import { openWorkspace } from '../../workspace/open.ts';
import { type OpenOptions, Unanswered } from '../../workspace/questions.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { printNote } from './output.ts';

const MAX_PASSWORD_TRIES = 3;

async function ask(question: Question): Promise<string> {
  const isSecret = question.kind === 'password';
  const output = isSecret ? new Writable({ write: (_chunk, _encoding, done) => done() }) : undefined;
  const terminal = createInterface({ input: process.stdin, output, terminal: isSecret });
  printNote(question.message);
  process.stderr.write(isSecret ? 'Password: ' : 'Continue? [y/N] ');
  terminal.once('SIGINT', () => terminal.close());
  const { value: line = '' } = await terminal[Symbol.asyncIterator]().next();
  terminal.close();
  if (isSecret) process.stderr.write('\n');
  if (isSecret ? line === '' : !/^y(es)?$/i.test(line.trim())) throw new KeyrowError('refused', 'Not connected.');
  return line;
}

/** On a terminal, asks what an attempt to connect must know. In a script each question is an error. */
export async function withQuestions<Result>(
  { trust }: { trust?: boolean },
  attempt: (options: OpenOptions) => Promise<Result>,
): Promise<Result> {
  const host = nodeHost();
  const answers: Answers = {};
  const canAsk = process.stdin.isTTY && process.stderr.isTTY;
  for (let tries = 0; ; ) {
    try {
      return await attempt({ host, answers, trust });
    } catch (error) {
      if (!canAsk || !(error instanceof Unanswered) || error.question.kind === 'variable') throw error;
      if (error.question.id in answers && ++tries >= MAX_PASSWORD_TRIES) throw error;
      answers[error.question.id] = await ask(error.question);
    }
  }
}

export function printUrlNotes(notes: Partial<Workspace['notes']>): void {
  for (const [side, lines] of Object.entries(notes)) for (const line of lines) printNote(`${side}: ${line}`);
}

export async function openForCommand(options: { config: string; trust?: boolean }): Promise<Workspace> {
  const workspace = await withQuestions(options, (given) => openWorkspace(options.config, given));
  printUrlNotes(workspace.notes);
  const { kafkaAccess } = workspace;
  const oneAtATime = inTurn();
  workspace.kafkaAccess = (settings) =>
    oneAtATime(() => withQuestions(options, (given) => kafkaAccess(settings, given)));
  return workspace;
}
