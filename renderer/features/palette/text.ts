import { catalogue } from '../../ui/catalogue.ts';

export const t = catalogue('palette', {
  open: 'Go to key, row or command…',
  label: 'Go to key, row or command',
  results: 'Results',
  groups: { screens: 'Screen', mappings: 'Mapping', commands: 'Command', keys: 'Keys' },
  openKey: 'Open the key {{text}}',
  searchKeys: 'Search keys for {{text}}',
  lookUpFailed: 'Records could not be looked up',
  scheme: { light: 'Use the light theme', dark: 'Use the dark theme', auto: 'Follow the system’s theme' },
  hints: {
    move: 'move',
    choose: 'open',
    search: 'search a list',
    select: 'select a row',
    screens: 'screens',
  },
  keys: { ctrl: 'Ctrl', enter: 'Enter', space: 'Space' },
});
