import { attempt } from '../../model/codecs/codec.ts';
import type { Opened } from '../../model/mapping/shapes/shape.ts';
import { Style } from '../../model/mapping/style.ts';
import { WrongType } from '../../stores/redis/layouts/layout.ts';
import { listRecords } from '../../stores/redis/layouts/list-records.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';

const SAMPLES = 100;

/**
 * Learns the application's names and spellings from some of a mapping's records. It looks through every key before it
 * concludes that there are none, since a record in the wrong spelling could break the application.
 */
export async function learnStyle({ mapping, layout, redis }: BoundMapping, signal?: AbortSignal): Promise<Style> {
  const samples: Opened[] = [];
  let batchesSinceFirst = 0;
  for await (const { refs } of listRecords(redis, layout, mapping.identity, signal)) {
    const records = refs.filter((ref) => mapping.identity.idsOf(ref).length > 0).slice(0, SAMPLES);
    for (const found of records.length > 0 ? await layout.read(redis, records) : []) {
      const opened =
        found === null || found instanceof WrongType ? undefined : attempt(() => mapping.shape.open(found));
      if (opened && opened.slots.size > 0 && !opened.isNull) samples.push(opened);
    }
    if (samples.length >= SAMPLES || (samples.length > 0 && ++batchesSinceFirst > SAMPLES)) break;
  }
  // The fullest record is the best model for a new one.
  return new Style(samples.sort((a, b) => b.slots.size - a.slots.size));
}
