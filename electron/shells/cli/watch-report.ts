import { connected } from '../../../shared/dialect.ts';
import { CAUSES, type Status } from '../../../shared/findings.ts';
import { HORIZONS_MS, healingOf, type Moment, type Verdict, type WatchState } from '../../../shared/watch.ts';
import { VERDICT_WORDS } from '../../../shared/watch-wording.ts';
import { count } from '../../../shared/wording.ts';
import type { StaleRecords } from '../../features/watch/stale-records.ts';
import type { WatchStatus } from '../../features/watch/watch.ts';
import type { Comparison } from '../../pipeline/compare/comparison.ts';
import { findingLine, findingOf, statusName } from '../../pipeline/compare/finding.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import { inert, printJson, printNote, printText } from './output.ts';
import { recordName, valueText } from './wording.ts';

const { causes, doubts, healing } = VERDICT_WORDS;

const clock = new Intl.DateTimeFormat('en', {
  ...{ hour: '2-digit', minute: '2-digit', second: '2-digit', fractionalSecondDigits: 3, hourCycle: 'h23' },
}).format;

function momentText(moment: Moment): string {
  if (moment.side === 'sql') {
    const changes = moment.changes.map(
      ({ column, before, after }) => `${column} ${valueText(before)} -> ${valueText(after)}`,
    );
    const row = moment.related ? ` ${moment.related.table} (${moment.related.row})` : '';
    return `${connected.sqlName}  ${moment.kind.toUpperCase()}${row} ${changes.join(', ')}`.trim();
  }
  const readBack = moment.readBack?.map(({ field, value }) => `${field} ${valueText(value)}`).join(', ');
  return `Redis  ${moment.event}${readBack ? `, read back: ${readBack}` : ''}`;
}

/** Prints what one mapping's watch has to say. */
export class WatchReport {
  readonly #mapping: string;
  readonly #json: boolean;
  #shown = '';

  constructor(mapping: string, json: boolean) {
    this.#mapping = mapping;
    this.#json = json;
  }

  /** When it goes live, and whenever a side is lost or regained. */
  status({ phase, missing }: WatchStatus): void {
    const lacks = [missing.redis && `No key events. ${missing.redis}`, missing.sql && `No row changes. ${missing.sql}`];
    const reason = lacks.filter(Boolean).join('\n') || null;
    if (phase !== 'live' || `${reason}` === this.#shown) return;
    this.#shown = `${reason}`;
    if (this.#json) printJson({ type: 'state', mapping: this.#mapping, state: 'live', reason });
    else printText(`${this.#mapping}: live`);
    if (reason) printNote(`keyrow: ${this.#mapping}: ${reason}`);
  }

  finding(bound: BoundMapping, comparison: Comparison, { cause, possible, doubt, since, timeline }: Verdict): void {
    const finding = { ...findingOf(bound, comparison, comparison.status as Status), cause };
    const why = doubt ? doubts[doubt] : causes[cause].sentence;
    if (this.#json) {
      const staleSince = since && new Date(since).toISOString();
      printJson({ ...findingLine(this.#mapping, finding), possible, why, since: staleSince });
      return;
    }
    const { label, memberLabel, status, fields, ttlMs } = finding;
    const outlook = healingOf(ttlMs, bound.mapping.settings.truth);
    const lines = [
      ...fields.map(
        ({ field, redis, sql }) =>
          `${field}: ${valueText(redis, sql)} in Redis, ${valueText(sql, redis)} in ${connected.sqlName}`,
      ),
      `Inferred: ${why}`,
      possible?.length && `Still possible: ${possible.join(', ')}`,
      outlook && `Inferred: ${healing[outlook].replace('{{ttl}}', `${count(Math.ceil((ttlMs ?? 0) / 1000))} s`)}`,
      ...timeline.map((moment) => `Observed: ${clock(moment.at)}  ${momentText(moment)}`),
      !doubt && `Usual fix: ${causes[cause].fix}`,
    ];
    printText(inert(`${this.#mapping}: ${recordName(label, memberLabel)} is ${statusName(status)}: ${cause}`));
    for (const line of lines) if (line) printText(`  ${inert(line)}`);
  }

  summary({ heard, checked, unchecked, staleBefore, consistency }: WatchState, { explained }: StaleRecords): void {
    const mapping = this.#mapping;
    const verdicts = [...explained.values()].map(({ verdict }) => verdict?.cause);
    const byCause = CAUSES.map((cause) => [cause, verdicts.filter((given) => given === cause).length] as const);
    const found = byCause.filter(([, number]) => number > 0);
    const shares = consistency.total.map((tally, index) => ({ withinMs: HORIZONS_MS[index], ...tally }));
    if (unchecked > 0) printNote(`keyrow: ${mapping}: ${count(unchecked)} changes came too fast to be checked.`);
    if (this.#json) {
      const counts = { stale: explained.size, causes: Object.fromEntries(found), staleBefore, checked, unchecked };
      printJson({
        type: 'summary',
        mapping,
        ...counts,
        keyEvents: heard.redis,
        rowChanges: heard.sql,
        consistency: shares,
      });
      return;
    }
    const list = found.map(([cause, number]) => `, ${count(number)} ${cause}`).join('');
    printText(`${mapping}: ${count(explained.size)} stale${list}`);
    printText(`  Heard: key events ${count(heard.redis)}, row changes ${count(heard.sql)}`);
    if (staleBefore > 0) printText(`  Stale before the watch began, and not counted: ${count(staleBefore)}`);
    for (const { withinMs = 0, probed, reflected } of shares.filter((share) => share.probed > 0)) {
      printText(`  Reflected after ${count(withinMs)} ms: ${count(reflected)} of ${count(probed)} sampled row changes`);
    }
  }
}
