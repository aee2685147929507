// Runs bench/*.bench.ts, each bundled as the product is and in a process of its own.
// Usage: npm run bench [-- NAME...] [--only TEXT] [--scale 0.01]
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { basename, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { createBuilder } from 'vite';
import { nodeBundle } from './node-bundle.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string', default: '' }, scale: { type: 'string', default: '1' } },
});
if (!(Number(values.scale) > 0)) throw new Error('--scale must be a number above 0, such as 0.01.');

const all = readdirSync('bench').flatMap((file) => (file.endsWith('.bench.ts') ? [basename(file, '.bench.ts')] : []));
const names = all.filter((name) => positionals.length === 0 || positionals.some((text) => name.includes(text)));
if (names.length === 0) throw new Error(`No benchmark matches. Choose from: ${all.join(', ')}.`);

const input = Object.fromEntries(names.map((name) => [`run/${name}`, resolve(`bench/${name}.bench.ts`)]));
const builder = await createBuilder({ builder: {}, environments: { bench: nodeBundle(resolve('dist/bench'), input) } });
for (const environment of Object.values(builder.environments)) {
  if (environment.name === 'bench') await builder.build(environment);
}

const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`${cpus().length} × ${cpus()[0]?.model}, ${memory}, Node ${process.versions.node}, scale ${values.scale}`);
for (const name of names) {
  const args = ['--expose-gc', `dist/bench/run/${name}.cjs`, values.scale, values.only];
  if (spawnSync(process.execPath, args, { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
