// Drives the built command line through faults, on servers of its own. docs/faults.md says what is checked.
// Usage: npm run test:faults [-- --scenario NAME... --seed 1 --faults 200 --only 'cut Redis']
import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { SCENARIOS, Totals, Trial } from '../e2e/faults/scenarios.ts';
import { scratchFolder } from '../electron/features/demo/servers/scratch.ts';

const names = Object.keys(SCENARIOS);
const { values } = parseArgs({
  options: {
    scenario: {
      type: 'string',
      multiple: true,
      default: ['engines', 'application', 'postgres', 'sentinel', 'cluster', 'manual'],
    },
    seed: { type: 'string', default: '1' },
    faults: { type: 'string' },
    only: { type: 'string' },
  },
});
const faults = values.faults === undefined ? undefined : Number(values.faults);
if (faults !== undefined && !(faults > 0)) throw new Error('--faults must be a number above 0, such as 200.');
if (values.scenario.some((name) => !names.includes(name)))
  throw new Error(`Choose --scenario from: ${names.join(', ')}.`);

// A long run keeps its own copy of the build, which the next build would replace.
execFileSync(process.execPath, ['scripts/build.ts', 'backend'], { stdio: 'inherit' });
const build = scratchFolder();
for (const folder of ['cli', 'chunks']) cpSync(join('dist', folder), join(build, folder), { recursive: true });

const totals = new Totals();
function conclude(status: number) {
  const injected = [...totals.faults.values()].reduce((sum, count) => sum + count, 0);
  for (const [name, count] of [...[...totals.faults].sort(), ['faults in all', injected], ...totals.notes]) {
    console.log(`${String(count).padStart(7)} ${name}`);
  }
  console.log(`${totals.passed} passed, ${totals.failed} failed`);
  process.exit(status);
}
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => conclude(2));

const trials = values.scenario.map((name) => new Trial(name, { ...values, faults }, totals));
await Promise.all(trials.map((trial) => trial.run(join(build, 'cli/keyrow.cjs'))));
conclude(totals.failed > 0 ? 1 : 0);
