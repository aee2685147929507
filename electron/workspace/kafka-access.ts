import { distinct } from '../../shared/messages/message.ts';
import type { KafkaSettings } from '../../shared/settings/kafka.ts';
import { splitHostPort } from '../../shared/settings/url.ts';
import type { Tls } from '../../shared/settings/url-options.ts';
import { hostPort } from '../stores/net/address.ts';
import { ConnectionReader } from './connection-reader.ts';
import type { OpenOptions } from './questions.ts';
import { saveSecrets } from './secrets.ts';
import { readTls } from './targets.ts';
import { destinationsOf, requireTrust } from './trust.ts';

const MECHANISMS = { plain: 'PLAIN', 'scram-sha-256': 'SCRAM-SHA-256', 'scram-sha-512': 'SCRAM-SHA-512' } as const;

export interface KafkaAccess {
  tls?: Tls;
  sasl?: { mechanism: (typeof MECHANISMS)[keyof typeof MECHANISMS]; username: string; password: string };
}

/** A feed's secrets, under the same rules as a store's. Read only when the feed starts, so nothing else needs them. */
export async function readKafkaAccess(
  path: string,
  settings: KafkaSettings,
  options: OpenOptions,
): Promise<KafkaAccess> {
  const reader = await ConnectionReader.create('kafka', { path }, options);
  const tls = await readTls(reader, settings).catch((error) => {
    throw reader.questionFor(error);
  });
  const sasl = settings.sasl && {
    mechanism: MECHANISMS[settings.sasl.mechanism ?? 'plain'],
    username: reader.text(settings.sasl.username),
    password: reader.text(settings.sasl.password),
  };
  const brokers = settings.brokers.map((broker) => hostPort(splitHostPort(broker), 9092));
  await requireTrust(options, path, distinct(reader.exposed), destinationsOf(brokers, tls));
  await saveSecrets(options.host, path, reader.typed, options.remember ?? false);
  return { tls, sasl };
}
