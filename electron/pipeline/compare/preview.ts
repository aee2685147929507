import type { MappingPreview } from '../../../shared/api/mappings.ts';
import { type RecordRef, refId } from '../../../shared/findings.ts';
import { listRecords } from '../../stores/redis/layouts/list-records.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import { viewRecords } from './record-view.ts';

const SHOWN = 5;
const CANDIDATES = 30;
const MAX_SCAN_CALLS = 50;

/** A few real records, quickly: from the first keys found, or from the first rows if no key turns up. */
export async function previewMapping(bound: BoundMapping, signal?: AbortSignal): Promise<MappingPreview> {
  const { identity } = bound.mapping;
  const candidates = new Map<string, RecordRef>();
  let calls = 0;
  for await (const { refs } of listRecords(bound.redis, bound.layout, identity, signal)) {
    for (const ref of refs.slice(0, CANDIDATES)) candidates.set(refId(ref), ref);
    if (candidates.size >= CANDIDATES || ++calls === MAX_SCAN_CALLS) break;
  }
  let records = await viewRecords(bound, [...candidates.values()], signal);
  for (const record of records) candidates.delete(refId(record));
  for await (const rows of records.length === 0 ? bound.records.pages(signal, () => SHOWN) : []) {
    records = await viewRecords(
      bound,
      rows.flatMap((row) => identity.refOf(row) ?? []),
      signal,
    );
    break;
  }
  const skipped = [...candidates.values()].map((ref) => Object.values(identity.labelOf(ref)).join(' '));
  return { records: records.slice(0, SHOWN), skipped: skipped.slice(0, SHOWN) };
}
