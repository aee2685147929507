import { itemAt } from '../../../../shared/batches.ts';
import type { Bytes } from '../../../../shared/bytes.ts';
import type { RecordRef } from '../../../../shared/findings.ts';
import { firstItems } from '../../../../shared/pairs.ts';
import type { Identity } from '../../../model/mapping/identity.ts';
import type { RedisStore } from '../store.ts';
import { isWrongType, type Layout } from './layout.ts';

export const SCAN_COUNT = 1000;
/** A `SCAN` call costs the server about as much as reading this many records. */
export const SCAN_COST = SCAN_COUNT / 10;

/** A call then takes Redis a few milliseconds. */
const MOST_SCAN_COUNT = 5000;

/** `Distance.batches` for the farthest master. */
export const batchesPerTrip = async (redis: RedisStore): Promise<number> =>
  Math.max(1, ...(await redis.masters()).map(({ distance }) => distance.batches));

/** The `COUNT` for a scan of every key. Each call waits for the last, so a distant server is asked for more at once. */
export const wholeScanCount = async (redis: RedisStore): Promise<number> =>
  Math.min(MOST_SCAN_COUNT, SCAN_COUNT * (await batchesPerTrip(redis)));

export interface Listed {
  refs: RecordRef[];
  /** About how many keys the server has looked at so far. */
  keysScanned: number;
}

export async function* membersOf(
  redis: RedisStore,
  command: 'HSCAN' | 'ZSCAN',
  key: Bytes,
  signal?: AbortSignal,
): AsyncGenerator<RecordRef[]> {
  let cursor = '0' as Bytes;
  do {
    signal?.throwIfAborted();
    const reply = itemAt(await redis.batch<[Bytes, Bytes[]]>([[command, key, cursor, 'COUNT', SCAN_COUNT]]), 0);
    if (reply instanceof Error) {
      if (!isWrongType(reply)) throw reply;
      return yield [{ key }];
    }
    cursor = reply[0];
    yield firstItems(reply[1]).map((member) => ({ key, member }));
  } while (cursor !== '0');
}

/**
 * Whatever fits a mapping's fixed text, in batches that may be empty. A ref may come twice and may be no record. Where
 * keys are shared, a key that is malformed or of the wrong type comes without a member.
 */
export async function* listRecords(
  redis: RedisStore,
  layout: Layout,
  identity: Identity,
  signal?: AbortSignal,
): AsyncGenerator<Listed> {
  const { onlyKey } = identity;
  const count = await wholeScanCount(redis);
  const apart = count > SCAN_COUNT;
  const batches = onlyKey === undefined ? redis.scan({ match: identity.glob, count, apart, signal }) : [[onlyKey]];
  let keysScanned = 0;
  for await (const batch of batches) {
    keysScanned += count;
    let refs: RecordRef[] = [];
    for (const key of batch) {
      if (!identity.fits(key)) continue;
      if (!layout.memberScan || identity.idsOfKey(key).length === 0) {
        refs.push({ key });
        continue;
      }
      for await (const members of membersOf(redis, layout.memberScan, key, signal)) {
        refs = refs.concat(members);
        if (refs.length >= SCAN_COUNT / 2) yield { refs: refs.splice(0), keysScanned };
      }
    }
    yield { refs, keysScanned };
  }
}
