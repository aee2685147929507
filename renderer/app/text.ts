import { catalogue } from '../ui/catalogue.ts';

export const t = catalogue('app', {
  name: 'Keyrow',
  navigation: 'Screens and mappings',
  crashed: 'This part of the window could not be shown',
  lost: 'Keyrow is not answering',
  lostAdvice:
    'What is shown may be out of date. If Keyrow was stopped, start it again and open the address that it prints.',
  screens: {
    overview: 'Overview',
    keys: 'Keys',
    tables: 'Tables',
    compare: 'Compare',
    sync: 'Sync',
    activity: 'Activity',
    console: 'Console',
    history: 'History',
  },
});
