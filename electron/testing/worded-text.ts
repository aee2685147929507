import { globSync, readFileSync } from 'node:fs';
import { parseSync } from 'vite';

/** What the window never shows, or has in a catalogue of its own. */
const OTHER_FILES = [
  /\.test\.ts$/,
  /^electron\/(cli|desktop|testing|web|demo\/shop)\//,
  /^electron\/(compare\/report|suggest\/workspace-text)/,
  /^shared\/(korean\/|messages\/|watch-wording|settings\/json-schema)/,
];

/** Their arguments are for logs, the JSON Schema, programmers or comparison. */
const OTHER_CALLS = [
  'log',
  'describe',
  'meta',
  'Error',
  'RangeError',
  'TypeError',
  'includes',
  'startsWith',
  'split',
  'names',
];

function* textsIn(node, forUsers) {
  if (!node || typeof node !== 'object') return;
  if (node.type === 'Literal' && typeof node.value === 'string') yield { text: node.value, forUsers };
  if (node.type === 'TemplateLiteral')
    yield { text: node.quasis.map(({ value }) => value.cooked).join('{}'), forUsers };
  const isOther = OTHER_CALLS.includes(node.callee?.property?.name ?? node.callee?.name);
  for (const [part, child] of Object.entries(node))
    yield* textsIn(child, forUsers && !(isOther && part === 'arguments'));
}

/** Every string and template in the backend's source, with `{}` for each substitution. */
export const backendTexts = (): { file: string; text: string; forUsers: boolean }[] =>
  globSync('{electron,shared}/**/*.ts')
    .map((path) => path.replaceAll('\\', '/'))
    .filter((file) => !OTHER_FILES.some((other) => other.test(file)))
    .flatMap((file) =>
      [...textsIn(parseSync(file, readFileSync(file, 'utf8')).program, true)].map((found) => ({ file, ...found })),
    );
