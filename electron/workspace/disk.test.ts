import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { writeAtomically } from './disk.ts';

/** Codes with which the next renames fail, as they do on Windows while the target is open. */
const refusals = await vi.hoisted(async () => {
  const { default: fs } = await import('node:fs');
  const { rename } = fs;
  const codes = [];
  fs.rename = (from, to, done) =>
    codes.length > 0 ? done(Object.assign(new Error('refused'), { code: codes.shift() })) : rename(from, to, done);
  return codes;
});

test('a file that another program has open is replaced once that lets go', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'keyrow-disk-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const path = join(folder, 'keyrow.yaml');
  await writeFile(path, 'old');

  refusals.push('EPERM', 'EBUSY', 'EACCES');
  await writeAtomically(path, 'new');
  expect([await readFile(path, 'utf8'), refusals]).toEqual(['new', []]);

  refusals.push('EROFS');
  await expect(writeAtomically(path, 'newer')).rejects.toThrow('the disk is read-only');
  expect([await readFile(path, 'utf8'), await readdir(folder)]).toEqual(['new', ['keyrow.yaml']]);
});
