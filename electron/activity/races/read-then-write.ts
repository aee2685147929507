import { isNamedLock } from '../../../shared/key-shape.ts';
import type { Step } from '../steps.ts';
import { type Access, accessesOf, isRead, overlap } from './access.ts';
import { type Read, verdictOn, type Write } from './read-then-write-rules.ts';
import { Recent } from './recent.ts';
import { type Detector, KEPT_CLIENTS, KEPT_KEYS, RELATED_MS, type Report } from './sighting.ts';

/** A write is tied to a read only within this many steps of its client. */
const RELATED_STEPS = 8;
const LOCKED_STEPS = 32;
const KEPT_WRITES = 8;

interface Client {
  steps: number;
  watching: boolean;
  lock?: { key: string; step: number };
  reads: Read[];
}

/**
 * Finds a write that depends on an earlier read with nothing to hold the two together. `MONITOR` shows no replies, so
 * the dependence is inferred, and narrowly: filling a cache after a miss, and saving a document, are not reported.
 * A read under `WATCH` that is followed by a transaction is guarded, and so is a script, which can check for itself.
 * Under a lock, only an interleaving that was really seen is reported.
 */
export function readThenWrite(report: Report): Detector {
  const clients = new Recent<Client>(KEPT_CLIENTS);
  const writes = new Recent<Write[]>(KEPT_KEYS);
  let order = 0;

  function judge(client: Client, step: Step, write: Access): void {
    const read = client.reads.findLast((earlier) => earlier.key === write.key && overlap(earlier, write));
    if (!read || write.line.at - read.line.at > RELATED_MS) return;
    if (step.kind === 'script' || (step.kind === 'transaction' && read.watched && client.watching)) return;
    const since = (writes.get(write.key) ?? []).filter((other) => other.order > read.order);
    const verdict = verdictOn(read, write, since);
    if (!verdict || (verdict.between.length === 0 && client.lock)) return;
    const { kind, fix, between } = verdict;
    const evidence = [read.line, ...new Set(between.slice(0, 3).map(({ line }) => line)), write.line];
    report({ kind, fix, key: write.key, client: step.client, happened: between.length > 0, evidence });
  }

  function record(client: Client, write: Access): void {
    client.reads = client.reads.filter((read) => read.key !== write.key || !overlap(read, write));
    writes.set(write.key, [...(writes.get(write.key) ?? []).slice(1 - KEPT_WRITES), { ...write, order }]);
    if (write.effect === 'delete') {
      if (client.lock?.key === write.key) client.lock = undefined;
    } else if (write.effect === 'claim' || (write.line.client === 'lua' && isNamedLock(write.key))) {
      client.lock = { key: write.key, step: client.steps };
    }
  }

  return (step) => {
    const client = clients.set(step.client, clients.get(step.client) ?? { steps: 0, watching: false, reads: [] });
    client.steps++;
    client.reads = client.reads.filter((read) => client.steps - read.step <= RELATED_STEPS).slice(-64);
    if (client.lock && client.steps - client.lock.step > LOCKED_STEPS) client.lock = undefined;
    for (const access of step.commands.flatMap(accessesOf)) {
      order++;
      if (access.effect === 'expire') {
        for (const write of writes.get(access.key) ?? []) {
          write.lifetimeMs = access.line.at - write.line.at + (access.lifetimeMs ?? 0);
        }
      } else if (!isRead(access)) {
        judge(client, step, access);
        record(client, access);
      } else if (step.kind === 'command') {
        const after = writes.get(access.key)?.findLast((write) => overlap(write, access));
        client.reads.push({ ...access, order, step: client.steps, watched: client.watching, after });
      }
    }
    if (step.kind === 'transaction') client.reads = [];
    if (step.head.name === 'WATCH') client.watching = true;
    else if (step.head.name === 'UNWATCH' || step.kind === 'transaction') client.watching = false;
    else if (/^FLUSH(DB|ALL)$/.test(step.head.name)) writes.clear();
  };
}
