import QuickLRU from 'quick-lru';
import { isNamedLock } from '../../../../shared/key-shape.ts';
import type { Step } from '../steps.ts';
import { type Access, accessesOf, isRead, overlap } from './access.ts';
import { type Detector, KEPT_CLIENTS, KEPT_KEYS, type RaceOccurrence, RELATED_MS, type Report } from './occurrence.ts';
import { type Read, verdictOn, type Write } from './read-then-write-rules.ts';

/** A write is tied to a read only within this many steps of its client. */
const RELATED_STEPS = 8;
const LOCKED_STEPS = 32;
/** For each key. Every field that a command sets is one. */
const KEPT_WRITES = 64;

interface Client {
  steps: number;
  watching: boolean;
  lock?: { key: string; step: number };
  reads: Read[];
}

/**
 * Finds a write that depends on an earlier read with nothing to hold the two together. `MONITOR` shows no replies, so
 * the dependence is inferred, and narrowly: filling a cache after a miss, and saving text, are not reported.
 * A read under `WATCH` that is followed by a transaction is guarded, and so is a script, which can check for itself.
 * Under a lock, only an interleaving that was really seen is reported.
 */
export function readThenWrite(report: Report): Detector {
  const clients = new QuickLRU<string, Client>({ maxSize: KEPT_CLIENTS });
  const writes = new QuickLRU<string, Write[]>({ maxSize: KEPT_KEYS });
  let order = 0;

  function judge(client: Client, step: Step, write: Access, inStep: Access[]): RaceOccurrence | undefined {
    const read = client.reads.findLast((earlier) => earlier.key === write.key && overlap(earlier, write));
    if (!read || write.line.at - read.line.at > RELATED_MS) return undefined;
    if (step.kind === 'script' || (step.kind === 'transaction' && read.watched && client.watching)) return undefined;
    const later = (writes.get(write.key) ?? []).filter((other) => other.order > read.order);
    const own = later.filter(({ line }) => line.client === step.client);
    if (own.some((other) => overlap(other, write))) return undefined;
    const since = later.filter(({ line }) => line.client !== step.client);
    const saved = [...own, ...inStep].filter(({ key, effect }) => key === write.key && effect === 'set');
    const verdict = verdictOn({ read, write, since, saved });
    if (!verdict) return undefined;
    const { kind, fix, between, isDoubtful } = verdict;
    const happened = between.length > 0 && !isDoubtful;
    if (client.lock && !happened) return undefined;
    const evidence = [read.line, ...new Set(between.slice(0, 3).map(({ line }) => line)), write.line];
    return { kind, fix, key: write.key, client: step.client, happened, evidence };
  }

  function record(client: Client, write: Access): void {
    // After `HGETALL`, the write of one field leaves the read standing for the others.
    const isSpent = (read: Read) =>
      read.key === write.key &&
      overlap(read, write) &&
      (read.effect === 'peek' || write.part === undefined || read.part !== undefined);
    client.reads = client.reads.filter((read) => !isSpent(read));
    writes.set(write.key, [...(writes.get(write.key) ?? []).slice(1 - KEPT_WRITES), { ...write, order }]);
    if (write.effect === 'delete') {
      if (client.lock?.key === write.key) client.lock = undefined;
    } else if (write.effect === 'claim' || (write.line.client === 'lua' && isNamedLock(write.key))) {
      client.lock = { key: write.key, step: client.steps };
    }
  }

  return (step) => {
    const client = clients.get(step.client) ?? { steps: 0, watching: false, reads: [] };
    clients.set(step.client, client);
    client.steps++;
    client.reads = client.reads.filter((read) => client.steps - read.step <= RELATED_STEPS).slice(-64);
    if (client.lock && client.steps - client.lock.step > LOCKED_STEPS) client.lock = undefined;
    const accesses = step.commands.flatMap(accessesOf);
    // One for each key, however many of its fields the step writes.
    const occurrences = new Map<string, RaceOccurrence>();
    for (const access of accesses) {
      order++;
      if (access.effect === 'expire') {
        for (const write of writes.get(access.key) ?? []) {
          write.lifetimeMs = access.line.at - write.line.at + (access.lifetimeMs ?? 0);
        }
      } else if (!isRead(access)) {
        const occurrence = judge(client, step, access, accesses);
        const known = occurrences.get(access.key);
        if (occurrence && (!known || (occurrence.happened && !known.happened))) occurrences.set(access.key, occurrence);
        record(client, access);
      } else if (step.kind === 'command') {
        const earlier = writes.get(access.key) ?? [];
        client.reads.push({ ...access, order, step: client.steps, watched: client.watching, earlier });
      }
    }
    for (const occurrence of occurrences.values()) report(occurrence);
    if (step.kind === 'transaction') client.reads = [];
    if (step.head.name === 'WATCH') client.watching = true;
    else if (step.head.name === 'UNWATCH' || step.kind === 'transaction') client.watching = false;
    else if (/^FLUSH(DB|ALL)$/.test(step.head.name)) writes.clear();
  };
}
