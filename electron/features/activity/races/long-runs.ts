import QuickLRU from 'quick-lru';
import { showCommand } from '../../../../shared/console/secrets.ts';
import { joinWords } from '../../../../shared/console/words.ts';
import { shapeOf } from '../../../../shared/key-shape.ts';
import type { Monitored } from '../monitor.ts';
import { accessesOf } from './access.ts';
import { type Detector, KEPT_CLIENTS, type Report } from './occurrence.ts';

const LONG_RUN = 100;
/** Pipelined commands follow each other within a few microseconds. No round trip is that short. */
const ROUND_TRIP_MS = 0.02;
/** A loop sends its next command as the reply comes. Requests that merely look alike are further apart. */
const LOOP_MS = 5;
const BREAK_MS = 1000;

interface CommandSequence {
  shape: string;
  first: Monitored[];
  last: Monitored;
  gaps: number[];
}

/** Finds one command sent again and again for different records, each time after waiting for the last reply. */
export function longRuns(report: Report): Detector {
  const runs = new QuickLRU<string, CommandSequence>({ maxSize: KEPT_CLIENTS });
  return ({ client, kind, head }) => {
    const [access, ...others] = kind === 'command' ? accessesOf(head) : [];
    if (!access || others.some(({ key }) => key !== access.key) || access.effect === 'claim') {
      runs.delete(client);
      return;
    }
    const shape = `${head.name} ${shapeOf(access.key)}`;
    const run = runs.get(client);
    const repeats = run?.last.words[1] === head.words[1] && run?.last.words[2] === head.words[2];
    if (run?.shape !== shape || repeats || head.at - run.last.at > BREAK_MS) {
      runs.set(client, { shape, first: [head], last: head, gaps: [] });
      return;
    }
    if (run.first.length < 4) run.first.push(head);
    if (run.gaps.length < LONG_RUN) run.gaps.push(head.at - run.last.at);
    run.last = head;
    if (run.gaps.length !== LONG_RUN - 1) return;
    const median = run.gaps.toSorted((one, other) => one - other)[LONG_RUN / 2] ?? 0;
    if (median < ROUND_TRIP_MS || median > LOOP_MS) return;
    const keys = joinWords(run.first.flatMap(({ words }) => words.slice(1, 2)));
    const fix = head.name === 'GET' ? `MGET ${keys} ...` : run.first.map(({ words }) => showCommand(words)).join('\n');
    report({ kind: 'chatty', key: access.key, client, happened: false, evidence: run.first, fix });
  };
}
