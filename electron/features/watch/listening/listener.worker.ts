import { parentPort, workerData } from 'node:worker_threads';
import { createSources } from '../../../pipeline/changes/sources.ts';
import { openRedis } from '../../../stores/redis/open.ts';
import { openSql } from '../../../stores/sql/open.ts';
import { type PortableTargets, targetOf } from '../../../workspace/portable-targets.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import type { Answer, Request } from './messages.ts';
import { Receiver } from './receiver.ts';

async function open(targets: PortableTargets): Promise<Receiver> {
  const [redis, sql] = await Promise.all([
    openRedis(targetOf(targets.redis)),
    targets.sql && openSql(targetOf(targets.sql)),
  ]);
  // All that the sources use of a workspace. Its connections end with the thread.
  const parts: Pick<Workspace, 'redis' | 'sql' | 'onClose'> = { redis, sql, onClose() {} };
  return new Receiver(createSources({ ...parts, settings: { mappings: {} } } as Workspace));
}

const opening = open(workerData);

// A failure here is left unhandled: it ends the thread, and reaches its owner as an error.
parentPort?.on('message', async (request: Request) => {
  const receiver = await opening;
  if (request.type === 'listen') await receiver.listen(request.id, request.interest);
  if (request.type === 'leave') receiver.leave(request.listener);
  if (request.type === 'close') await receiver.close().finally(() => process.exit());
  if (request.type === 'drain') await receiver.drain();
  parentPort?.postMessage({ id: request.id, batches: receiver.take() } satisfies Answer);
});
