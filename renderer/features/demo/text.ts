import { catalogue } from '../../ui/catalogue.ts';

export const t = catalogue('demo', {
  try: 'Try the demo',
  about: 'A small shop of 50,000 records with drift to find, on private servers that go when you leave.',
  failed: 'The demo could not start',
  steps: {
    finding: 'Looking for Redis and the database…',
    starting: 'Starting private servers…',
    filling: 'Filling the shop…',
  },
  name: 'Demo shop',
  safe: 'Nothing here is real, so change what you like.',
  busy: 'Carts and orders wait in Redis for their engines.',
  openSync: 'Open Sync',
  traffic: 'Traffic',
  trafficOn: 'Start the demo’s traffic',
  trafficOff: 'Stop the demo’s traffic',
  trafficStopped: 'The traffic stopped: {{reason}}',
  bugs: {
    button: 'Bugs',
    buttonOn: 'Bugs: {{count}} on',
    about: 'Each leaves a record stale every two seconds. Live watch is told nothing, and works out why.',
    'never-invalidated': 'An import changes prices and forgets the cache.',
    'evicted-before-commit': 'An editor evicts inside its transaction, and a shopper refills before the commit.',
    'old-value-written-back': 'A slow shopper caches the row that it read just before a price change.',
    'row-not-written': 'An editor caches a new price, and its transaction rolls back.',
    'row-deleted': 'A product is discontinued and its key is left.',
    lineChanged: 'Invoice line changed',
    'line-changed': 'A clerk corrects a line, and the cached invoice that holds it is left.',
  },
  startOver: 'Start over',
  leave: 'Leave the demo',
});
