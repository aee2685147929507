// Builds dist/. Usage: npm run build [-- backend|renderer]
import { rm } from 'node:fs/promises';
import { createBuilder } from 'vite';

const PARTS: Record<string, { environments: string[]; folders: string[] }> = {
  backend: { environments: ['backend', 'preload'], folders: ['cli', 'desktop', 'chunks'] },
  renderer: { environments: ['client'], folders: ['renderer'] },
};

process.env.NODE_ENV = 'production';
const builder = await createBuilder({ builder: {} });

for (const name of process.argv[2] ? [process.argv[2]] : Object.keys(PARTS)) {
  const part = PARTS[name];
  if (!part) throw new Error(`There is no part named ${name}. Choose from: ${Object.keys(PARTS).join(', ')}.`);
  for (const folder of part.folders) await rm(`dist/${folder}`, { recursive: true, force: true });
  for (const environment of Object.values(builder.environments)) {
    if (part.environments.includes(environment.name)) await builder.build(environment);
  }
}
