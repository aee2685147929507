import { readFileSync } from 'node:fs';

const load = (name) =>
  JSON.parse(readFileSync(new URL(`../codecs/fixtures/${name}`, import.meta.url), 'utf8'), (_, value) =>
    typeof value === 'string' ? Buffer.from(value, 'hex').toString('latin1') : value,
  );

export const { java, kryo, jackson } = load('jvm.json');
export const php = load('php.json');
/** Each in protocols 2, 3, 4 and 5. */
export const pickle = load('pickle.json');
