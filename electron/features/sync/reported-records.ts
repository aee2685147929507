import { itemAt } from '../../../shared/batches.ts';
import { showBytes, utf8 } from '../../../shared/bytes.ts';
import { type RecordRef, refId } from '../../../shared/findings.ts';
import type { Identity } from '../../model/mapping/identity.ts';
import type { Row } from '../../model/mapping/shapes/shape.ts';
import { addTtls, compareRecords, type ReadOptions } from '../../pipeline/compare/compare-records.ts';
import { type Comparison, judge } from '../../pipeline/compare/comparison.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';

const ignoresCase = ({ type }: Identity['columns'][number]) => type.ignoresCase;

/** Where the record of an id lies if the application folds the id to lower or upper case, which SQL lets it do. */
function foldedRefs(identity: Identity, id: Row): RecordRef[] {
  return (['toLowerCase', 'toUpperCase'] as const).flatMap((fold) => {
    const cells = identity.columns.map((column, at) => {
      const cell = id[at] ?? null;
      return cell !== null && ignoresCase(column) ? utf8(showBytes(cell)[fold]()) : cell;
    });
    return identity.refOf(cells) ?? [];
  });
}

/** The other records that Redis holds for the same rows, each with the position of its row's own among `refs`. */
export async function foldedRecords(
  { mapping: { identity }, layout, redis }: BoundMapping,
  refs: RecordRef[],
): Promise<{ ref: RecordRef; position: number }[]> {
  if (!identity.columns.some(ignoresCase)) return [];
  const known = new Set(refs.map(refId));
  const isNew = (ref: RecordRef) => !known.has(refId(ref)) && known.add(refId(ref));
  const candidates = refs.flatMap((own, position) =>
    identity
      .idsOf(own)
      .flatMap((id) => foldedRefs(identity, id))
      .filter(isNew)
      .map((ref) => ({ ref, position })),
  );
  const found = await layout.read(
    redis,
    candidates.map(({ ref }) => ref),
  );
  return candidates.filter((_, at) => found[at] !== null);
}

/**
 * Compares records that stand for rows, as a feed's do. That settles two doubts which a scan must leave open: a key whose
 * id holds ":" is a record though its row is gone, and a key in folded case belongs to the row that SQL finds for it.
 */
export async function compareReported(
  bound: BoundMapping,
  refs: RecordRef[],
  ttls: ReadOptions['ttls'],
): Promise<Comparison[]> {
  const { mapping, layout, redis } = bound;
  const comparisons = await compareRecords(bound, refs, { redisFirst: true, ttls });
  const doubtful = comparisons.flatMap(({ ref, status, takenFor }, position) => {
    const isFolded = takenFor && foldedRefs(mapping.identity, takenFor).some((one) => refId(one) === refId(ref));
    const [id] = status === 'skipped' || isFolded ? mapping.identity.idsOf(ref) : [];
    return id ? [{ ref, id, row: takenFor ?? null, position }] : [];
  });
  if (doubtful.length === 0) return comparisons;
  const found = await layout.read(
    redis,
    doubtful.map(({ ref }) => ref),
  );
  const judged = doubtful.map(({ ref, id, row }, at) => judge(bound, ref, id, itemAt(found, at), row));
  await addTtls(bound, judged);
  for (const [at, { position }] of doubtful.entries()) comparisons[position] = itemAt(judged, at);
  return comparisons;
}
