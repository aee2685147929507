import { catalogue } from '../ui/catalogue.ts';

export const t = catalogue('app', {
  name: 'Keyrow',
  navigation: 'Screens and mappings',
  crashed: 'This part of the window could not be shown',
  screens: {
    overview: 'Overview',
    keys: 'Keys',
    compare: 'Compare',
    sync: 'Sync',
    activity: 'Activity',
    console: 'Console',
    history: 'History',
  },
});
