import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PrivateServer } from './private-server.ts';
import { serverProgram } from './programs.ts';

/** `args` go last, so they override ours. The server has a config file of its own, which Sentinel needs. */
export async function startRedis(args: string[] = []): Promise<PrivateServer> {
  return PrivateServer.start({
    program: await serverProgram('redis'),
    prepare: (folder) => writeFile(join(folder, 'redis.conf'), 'save ""\n'),
    args: ({ host, port }) => ['redis.conf', '--bind', host, '--port', String(port), ...args],
    ready: /Ready to accept connections|Sentinel ID is/i,
  });
}
