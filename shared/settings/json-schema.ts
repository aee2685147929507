import { z } from 'zod';
import { workspaceSchema } from './workspace.ts';

/** For editors. It is made from the schema that Keyrow itself checks, less the rules that span several settings. */
export function workspaceJsonSchema(): object {
  const { required = [], ...schema } = z.toJSONSchema(workspaceSchema, { target: 'draft-7' });
  return { title: 'Keyrow workspace', ...schema, required: required.filter((name) => name !== 'mappings') };
}
