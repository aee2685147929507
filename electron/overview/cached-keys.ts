import { type Bytes, utf8 } from '../../shared/bytes.ts';
import { shapeOf } from '../../shared/key-shape.ts';
import type { Workspace } from '../workspace/workspace.ts';

export function cachedKeys({ settings }: Workspace): (key: Bytes) => boolean {
  const caches = Object.values(settings.mappings).filter(
    ({ truth, coverage }) => truth === 'sql' && coverage !== 'full',
  );
  const shapes = new Set(caches.map(({ key }) => shapeOf(utf8(key.replace(/\{[^{}]+\}/g, '1')))));
  return (key) => shapes.has(shapeOf(key));
}
