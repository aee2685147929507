import { execFileSync } from 'node:child_process';
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { Backend } from '../../api/backend.ts';
import { freePort } from '../../features/demo/servers/private-server.ts';
import { connectApi } from '../../testing/api.ts';
import { NOTIFYING, printsState } from '../../testing/engines.ts';
import { addProducts, PRODUCTS } from '../../testing/records.ts';
import { stallingProxy } from '../../testing/stalling-proxy.ts';
import { gather } from '../../testing/streams.ts';
import { test } from '../../testing/test.ts';

/** Every password here holds this, which no escaping changes. */
const SECRET = 'Sesame42';

const commandLineOf = ({ child }) => execFileSync('ps', ['-ww', '-o', 'args=', '-p', `${child.pid}`]).toString();

test('a password appears in no output, error, log, export, history entry or process list', async ({ makeWorld }) => {
  const world = await makeWorld({ redisArgs: NOTIFYING });
  const user = world.database;
  await addProducts(world, 3);
  await world.query(`UPDATE products SET stock = 0; CREATE USER ${user} IDENTIFIED BY '${SECRET}';
    GRANT ALL ON ${user}.* TO ${user}`);
  await world.redis.call('ACL', 'SETUSER', user, 'on', `>${SECRET}`, '~*', '&*', '+@all');
  const urls = (password: string) => ({
    redis: world.redisUrl.replace('//', `//${user}:${password}@`),
    sql: world.sqlUrl.replace('root', `${user}:${password}`),
  });
  const { redis, sql } = urls(SECRET);
  const mappings = { products: { ...PRODUCTS, sync: { feed: 'schedule', every: '1h' } } };
  const seen: Record<string, string> = {};
  const run = async (title: string, status: number, args: string[]) => {
    const command = await world.keyrow(args, { PASSWORD: SECRET });
    seen[title] = command.stdout + command.stderr;
    expect(command.status, seen[title]).toBe(status);
    return command;
  };

  await world.writeConfig(mappings, { redis, sql: urls('$' + '{PASSWORD}').sql });
  await run('diff', 1, ['diff', '--settle', '0s']);
  const { lines } = await run('reconcile', 0, ['reconcile', '--apply', '--json', '--settle', '0s']);
  await run('undo', 0, ['undo', lines.at(-1).run, '--apply']);
  await run('history', 0, ['history', '--json']);
  await run('doctor', 0, ['doctor']);

  await world.writeConfig(mappings, { redis, sql });
  const backend = new Backend(world.host);
  const { api, close } = connectApi(backend);
  await backend.session.open(world.configPath);
  const { events } = gather(world, (options) => api.compare.states(undefined, options));
  await api.compare.start({ mapping: 'products' });
  await expect.poll(() => events.at(-1)?.products?.phase).toBe('done');
  const all = async (stream) => JSON.stringify(await Array.fromAsync(await stream));
  seen.findings = await all(
    api.compare.export({ mapping: 'products', filter: { statuses: ['different'] }, format: 'json' }),
  );
  seen.keys = await all(api.keys.export({ selection: { keys: ['product:1'] }, format: 'keyrow' }));
  expect([seen.findings, seen.keys]).toEqual([expect.stringContaining('product:1'), expect.stringContaining('lamp')]);
  await backend.session.close();
  close();

  const engine = await world.startKeyrow(['run', '--json']);
  await printsState(engine, 'live');
  await world.redis.call('ACL', 'SETUSER', user, 'off');
  await world.redis.client('KILL', 'USER', user);
  await printsState(engine, 'retrying');
  await engine.stop();
  seen.run = engine.stdout + engine.stderr;
  await world.redis.call('ACL', 'SETUSER', user, 'on');

  const mistakes = {
    'wrong password': urls(`${SECRET}x`),
    'closed port': { sql: sql.replace(`:${world.sqlPort}`, `:${await freePort()}`) },
    'unescaped password': urls(`${SECRET}/#%`),
    'password like an option': urls(`7?${SECRET}=9`),
    'password as an option': { sql: `${world.sqlUrl}?password=a&${SECRET}=9` },
    'wrong scheme': { redis: sql, sql: redis },
    'misspelt setting': { redis: { uri: redis } },
  };
  for (const [title, settings] of Object.entries(mistakes)) {
    await world.writeConfig(mappings, settings);
    await run(title, 2, ['diff']);
  }
  await run('diff of URLs', 0, ['diff', '--redis', redis, '--sql', sql, '--allow-empty', '--report', 'drift.html']);
  for (const title of ['wrong password', 'unescaped password', 'wrong scheme']) {
    await run(`${title} in URLs`, 2, ['diff', '--redis', mistakes[title].redis, '--sql', mistakes[title].sql]);
  }
  await writeFile(world.configPath, `version: 1\nredis: "${redis}\nsql: [${sql}\n`);
  await run('broken YAML', 2, ['diff']);
  await rm(world.configPath);
  await run('URL in the wrong place', 2, ['suggest', redis]);
  for (const text of [`app:${SECRET}@tcp(h)/db`, `mysql://h/db?password=${SECRET}`, `redis://${SECRET}@h`]) {
    await run(`stray ${text.slice(0, 3)}`, 2, ['suggest', `--url=${text}`]);
  }
  await run('misspelt option', 2, ['suggest', `--reddis=${redis}`]);

  const silent = Object.assign(await stallingProxy(world, world.redisServer.port), { stalled: true });
  for (const name of ['suggest', 'init']) {
    const waiting = await world.startKeyrow([
      name,
      '--redis',
      redis.replace(/\d+\/0$/, `${silent.port}`),
      '--sql',
      sql,
    ]);
    await expect.poll(() => commandLineOf(waiting)).toMatch(new RegExp(`^keyrow ${name} `));
    seen[`process list of ${name}`] = commandLineOf(waiting);
    await waiting.stop('SIGKILL');
    await run(name, 0, [name, '--redis', redis, '--sql', sql]);
  }

  seen.log = world.logged.join('\n');
  for (const entry of await readdir(world.folder, { recursive: true, withFileTypes: true })) {
    if (entry.isFile()) seen[entry.name] = await readFile(join(entry.parentPath, entry.name), 'latin1');
  }
  expect(Object.keys(seen)).toContain(`${lines.at(-1).run}.jsonl`);
  expect(Object.entries(seen).filter(([, text]) => text.includes(SECRET))).toEqual([]);
});
