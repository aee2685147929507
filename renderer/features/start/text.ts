import { catalogue } from '../../ui/catalogue.ts';

export const t = catalogue('start', {
  name: 'Keyrow',
  tagline: 'See where Redis and your SQL database disagree, and fix it safely.',
  new: 'New workspace',
  open: 'Open keyrow.yaml…',
  notOpened: 'Could not open {{path}}',
  edit: 'Edit connections…',
  savedHere: "Saved in Keyrow's own folder.",
  savedAt: 'Saved in',
  saveElsewhere: 'Save as keyrow.yaml beside your application…',
  saveHere: "Use Keyrow's folder",
  recent: {
    title: 'Recent workspaces',
    none: 'Workspaces that you open are listed here.',
    nearby: 'In this folder',
    more: 'More for {{name}}',
    forget: 'Forget…',
    forgetTitle: 'Forget {{name}}?',
    forgetBody:
      'It leaves this list, and its saved passwords and trusted hosts are removed. The file stays at {{path}}.',
    forgetAct: 'Forget',
  },
  import: {
    button: 'Import connections…',
    hint: 'From Redis Insight, Another Redis Desktop Manager, Redis Desktop Manager or Racompass',
    failed: 'Nothing was imported',
    tooLarge: 'That file is too large to be a list of connections.',
    done_one: 'Imported {{count, number}} connection from {{tool}}',
    done_other: 'Imported {{count, number}} connections from {{tool}}',
    skipped: '{{name}} was left out. {{reason}}',
    inMemory: 'There is no keyring here, so their passwords are kept only until Keyrow exits.',
  },
});
