import type { Command } from 'commander';
import type { CheckGroup } from '../../../../shared/api/doctor.ts';
import type { Check } from '../../../../shared/engines.ts';
import { examine } from '../../../features/doctor/examine.ts';
import { addCommand, type CommonOptions, EXIT } from '../command.ts';
import { printJson, printText } from '../output.ts';
import { withWorkspace } from '../with-workspace.ts';

const MARKS = { passed: 'ok  ', warning: 'warn', failed: 'FAIL' };

function linesOf({ status, title, detail, fix }: Check): string[] {
  const below = [detail, fix && `Fix: ${fix}`].flatMap((text) => text?.toString().split('\n') ?? []);
  return [`  ${MARKS[status]}  ${title}`, ...below.map((line) => `        ${line}`)];
}

function report(groups: CheckGroup[], json: boolean | undefined): number {
  const all = groups.flatMap(({ mapping = null, checks }) =>
    checks.map((check) => ({ type: 'check', mapping, ...check })),
  );
  const count = (status: Check['status']) => all.filter((check) => check.status === status).length;
  const [passed, warnings, failed] = [count('passed'), count('warning'), count('failed')];
  if (json) printJson(...all, { type: 'summary', passed, warnings, failed });
  else {
    for (const { mapping, checks } of groups) {
      printText(
        [mapping === undefined ? 'Connections' : `Mapping ${mapping}`, ...checks.flatMap(linesOf), ''].join('\n'),
      );
    }
    printText(`Passed: ${passed}. Warnings: ${warnings}. Failed: ${failed}.`);
  }
  return failed > 0 ? EXIT.remaining : EXIT.done;
}

export function register(program: Command): void {
  addCommand(
    program,
    'doctor [mappings...]',
    'check connections, rights and server settings, and say how to fix each',
  ).action((names: string[], options: CommonOptions) =>
    withWorkspace(options, async (workspace, signal) =>
      report(await examine(workspace, { names: names.length > 0 ? names : undefined, signal }), options.json),
    ),
  );
}
