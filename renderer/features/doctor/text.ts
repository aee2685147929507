import { catalogue } from '../../ui/catalogue.ts';

export const t = catalogue('doctor', {
  title: 'Check the set-up',
  command: 'Check the set-up…',
  checking: 'Checking connections, rights and server settings…',
  notRun: 'The checks could not be run',
  again: 'Check again',
  connections: 'Connections',
  allPassed: 'Every check passed.',
  summary: 'Failed: {{failed, number}} · Warnings: {{warning, number}} · Passed: {{passed, number}}',
  status: { passed: 'Passed', warning: 'Warning', failed: 'Failed' },
  passedChecks_one: '{{count, number}} check that passed',
  passedChecks_other: '{{count, number}} checks that passed',
  copyFix: 'Copy the fix',
  edit: 'Edit the mapping…',
  flags: {
    act: 'Set it now…',
    title: 'Change this Redis setting?',
    body: 'Keyrow adds {{flags}} to notify-keyspace-events on every master, and keeps the flags that are set. To outlast a restart, it must also go in the configuration file.',
    confirm: 'Add the flags',
  },
});
