import { type Command, Option } from 'commander';
import { type Bytes, unescapeBytes, utf8 } from '../../../../shared/bytes.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import type { RecordRef } from '../../../../shared/findings.ts';
import type { Side } from '../../../../shared/settings/mapping.ts';
import type { Mapping } from '../../../model/mapping/mapping.ts';
import { planCopy } from '../../../pipeline/repair/plan-repair.ts';
import { bindMapping } from '../../../workspace/mappings.ts';
import { addCommand, type CommonOptions } from '../command.ts';
import { type PlanOptions, runPlans, workOut } from '../run-plans.ts';
import { withWorkspace } from '../with-workspace.ts';

/** Takes a record as `diff` prints it, escapes included, or its bare id. */
function recordNamed({ identity, name, settings }: Mapping, text: string): RecordRef {
  const bytes: Bytes = /\\x[\da-f]{2}/.test(text) ? unescapeBytes(text) : utf8(text);
  const ref = identity.refNamed(bytes);
  if (ref) return ref;
  const shape = [settings.key, settings.member].filter(Boolean).join(' ');
  throw new KeyrowError('invalid', `"${text}" is not a record of ${name}, whose records look like "${shape}".`);
}

export function register(program: Command): void {
  addCommand(program, 'sync <mapping>', 'copy records to one side, deleting none: warm a cache, or save now')
    .addOption(new Option('--to <side>', 'the side to write').choices(['redis', 'sql']).makeOptionMandatory())
    .option(
      '--key <key>',
      'only this record: a key, "key member" or an id; may be repeated',
      (key, keys: string[] = []) => [...keys, key],
    )
    .option('--apply', 'make the changes; without it they are only previewed')
    .option('--force', 'allow a write to the side that is the truth')
    .action((name: string, options: CommonOptions & PlanOptions & { to: Side; key?: string[] }) =>
      withWorkspace(options, async (workspace, signal) => {
        const bound = await bindMapping(workspace, name);
        const refs = options.key?.map((text) => recordNamed(bound.mapping, text));
        const plan = await workOut(name, planCopy(workspace, bound, options.to, { refs, signal }));
        return runPlans([{ mapping: name, plan }], options, signal);
      }),
    );
}
