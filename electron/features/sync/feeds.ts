import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import type { FeedName } from '../../../shared/settings/feed.ts';
import type { Feed } from './feed.ts';

const feeds = Object.values(import.meta.glob<Feed>('./feeds/*.feed.ts', { eager: true, import: 'default' }));

export function feedNamed(name: FeedName): Feed {
  const feed = feeds.find((feed) => feed.name === name);
  if (!feed) throw new KeyrowError('invalid', msg('sync.noFeedNamed', { name }));
  return feed;
}
