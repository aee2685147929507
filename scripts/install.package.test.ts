import { execFile } from 'node:child_process';
import { cp, mkdir, readdir, symlink } from 'node:fs/promises';
import { delimiter, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { RunningCommand } from '../electron/testing/command.ts';
import { test } from '../electron/testing/test.ts';

/** As in a user's terminal: none of npm's settings for this run, and the machine's own Node, not ours. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_(registry|cache)$)|NODE_ENV)/.test(name)),
  ),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
};

const run = async (cwd, program, ...args) => (await promisify(execFile)(program, args, { cwd, env })).stdout;

/** The working tree, without what is built or installed. */
async function copyProject(world) {
  const copy = join(world.folder, 'source');
  for (const name of await readdir('.')) {
    if (!/^(\.git|node_modules|dist|release|test-results)$/.test(name))
      await cp(name, join(copy, name), { recursive: true });
  }
  return copy;
}

async function installAndUse(world, source) {
  const project = join(world.folder, 'project');
  await mkdir(project);
  await run(project, 'npm', 'install', '--prefix', project, '--no-audit', '--no-fund', '--prefer-offline', source);
  expect((await readdir(join(project, 'node_modules'))).filter((name) => !name.startsWith('.'))).toEqual(['keyrow']);

  const keyrow = (...args) => {
    const options = { cwd: world.folder, env: { ...env, KEYROW_HOME: world.host.dataFolder } };
    const command = new RunningCommand(join(project, 'node_modules/.bin/keyrow'), [...args, '--json'], options);
    world.onClose(() => command.stop());
    return command;
  };
  await world.query('CREATE TABLE items (id INT PRIMARY KEY, price INT); INSERT INTO items VALUES (1, 5)');
  await world.redis.hset('item:1', 'price', 4);
  await world.writeConfig({ items: { table: 'items', key: 'item:{id}', truth: 'sql', sync: { feed: 'binlog' } } });

  const diff = await keyrow('diff', '--settle', '0s').ended;
  expect(diff.lines[0], diff.stderr).toMatchObject({ status: 'different', key: 'item:1' });
  const engine = await keyrow('run', '--once').ended;
  expect(engine.status, engine.stderr).toBe(0);
  expect(await world.redis.exists('item:1')).toBe(0);

  for (const command of [keyrow('web'), keyrow('demo')]) {
    await command.printed(/\n/);
    expect(await (await fetch(command.lines[0].url)).text()).toContain('<title>Keyrow</title>');
    expect((await command.stop()).status, command.stderr).toBe(0);
  }
}

test('npm pack gives a keyrow that works outside the checkout', async ({ world }) => {
  const source = await copyProject(world);
  await symlink(resolve('node_modules'), join(source, 'node_modules'));
  const tarball = (await run(source, 'npm', 'pack', '--silent')).trim().split('\n').at(-1);
  await installAndUse(world, join(source, tarball));
});

test('so does an install from a git URL', async ({ world }) => {
  const source = await copyProject(world);
  await run(source, 'git', 'init', '--quiet');
  await run(source, 'git', 'add', '.');
  await run(source, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Source');
  await installAndUse(world, `git+${pathToFileURL(source)}`);
});
