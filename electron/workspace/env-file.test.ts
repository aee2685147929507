// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these files name variables this way
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../features/demo/servers/scratch.ts';
import { envValues, readEnvFile } from './env-file.ts';

const path = join(scratchFolder(), '.env');

async function read(text) {
  await writeFile(path, text);
  return envValues(await readEnvFile(path))('P');
}

test.each([
  ['\ufeffP=a', 'a'],
  ["\ufeffP='${A}'\nA=1", '${A}'],
  ['A=1\r\nP=a\r\n', 'a'],
  ['A=1\rP="a"\r', 'a'],
  ['  export P = a b  ', 'a b'],
  ['P=old\nP=new\n#P=comment\n## P=comment', 'new'],
  ['P=a # comment', 'a'],
  ['P= # comment', ''],
  ['P="a # b"#comment', 'a # b'],
  ['P=a#b', 'a#b'],
  ['P=#a', '#a'],
  ["P=it's#1", "it's#1"],
  ["P=a'#b", "a'#b"],
  ['P=a=b==', 'a=b=='],
  ['P=pa$$word$HOME$', 'pa$$word$HOME$'],
  ['P=$(id)', '$(id)'],
  ['A=1\nP="${A}-$A-\\${A}"', '1-1-${A}'],
  ["A=1\nP='${A}\\n'", '${A}\\n'],
  ['A=\nP=${A:-${B:-x}}${A-y}${B}', 'x${B}'],
  ["A='${B}'\nB=1\nP=${A}", '${B}'],
  ['P=${A}\nA=${P}', '${P}'],
  [String.raw`P="a\"b\\nc\nd\q"`, 'a"b\\nc\nd\\q'],
  [String.raw`P=C:\new`, String.raw`C:\new`],
  ['P="a\r\nb"', 'a\nb'],
  ['A="broken\nP=a', 'a'],
])('%j gives %j', async (text, value) => expect(await read(text)).toBe(value));

test.each([
  ['P="a\nQ=b', 'quote that starts P is not closed'],
  ['P=“a”', 'curly'],
  [Buffer.from('\ufeffP=a', 'utf16le'), 'is not UTF-8 text'],
  [`P=\${A0}\n${[...Array(40).keys()].map((n) => `A${n}=\${A${n + 1}}\${A${n + 1}}`).join('\n')}`, 'is too long'],
])('%#: a line that cannot be used names its cause', (text, cause) => expect(read(text)).rejects.toThrow(cause));
