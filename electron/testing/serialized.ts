import { readFileSync } from 'node:fs';

const load = (name) =>
  JSON.parse(readFileSync(new URL(`../model/codecs/fixtures/${name}`, import.meta.url), 'utf8'), (_, value) =>
    typeof value === 'string' ? Buffer.from(value, 'hex').toString('latin1') : value,
  );

export const { java, kryo, jackson } = load('jvm.json');
export const php = load('php.json');
/** Each in protocols 2, 3, 4 and 5. */
export const pickle = load('pickle.json');
export const igbinary = load('igbinary.json');
/** By the version of Rails. */
export const rails = load('rails.json');
export const python = load('python.json');
export const laravel = load('laravel.json');
export const go = load('go.json');
export const dialects = load('dialects.json');
