import { machine } from 'node:os';
import { join } from 'node:path';
import { cachedFolder, unpackDebianPackages } from '../features/demo/servers/install.ts';
import { findProgram } from '../features/demo/servers/programs.ts';

/** A program from this system or, failing that, from its Debian package, unpacked under `root` in the cache. */
export async function tool(name: string, debianPackage: string): Promise<{ path: string; root?: string }> {
  const installed = findProgram([name]);
  if (installed) return { path: installed };
  const folder = await cachedFolder(debianPackage, (draft) => unpackDebianPackages([debianPackage], draft)).catch(
    (cause) => {
      throw new Error(`These tests need ${name}. Install ${debianPackage}.`, { cause });
    },
  );
  const root = join(folder, 'root');
  return { root, path: findProgram([name], [join(root, 'usr/bin'), join(root, 'usr/sbin')]) };
}

export const librariesIn = (root: string) =>
  ['usr/lib', 'lib'].map((lib) => join(root, lib, `${machine()}-linux-gnu`)).join(':');
