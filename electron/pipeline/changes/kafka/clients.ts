import { isIP } from 'node:net';
import type { Consumer } from '@platformatic/kafka';
import { clauseOf, KeyrowError } from '../../../../shared/errors.ts';
import { type Message, msg } from '../../../../shared/messages/message.ts';
import type { KafkaSettings } from '../../../../shared/settings/kafka.ts';
import { splitHostPort } from '../../../../shared/settings/url.ts';
import { hostPort } from '../../../stores/net/address.ts';
import { cannotConnect } from '../../../stores/net/failures.ts';
import type { Workspace } from '../../../workspace/workspace.ts';

/** After this long without a heartbeat, a dead worker's partitions go to the others. */
const SESSION_MS = 10_000;

export interface KafkaClients {
  member: Consumer;
  /** A fetch waits for messages and holds up its connection, which must not be the one for commits and heartbeats. */
  fetcher: Consumer;
  close(): Promise<void>;
}

export interface Membership {
  group: string;
  /** The broker admits only members that agree on it, so nothing else can take a share of the partitions. */
  purpose: string;
}

/** Nothing connects until it is used. The library is large, so it is loaded only here. */
export async function kafkaClients(
  workspace: Workspace,
  settings: KafkaSettings,
  { group, purpose }: Membership,
): Promise<KafkaClients> {
  const { tls, sasl } = await workspace.kafkaAccess(settings);
  const { Consumer } = await import('./library.ts');
  const { verify, servername, ...identity } = tls ?? {};
  const brokers = settings.brokers.map((broker) => hostPort(splitHostPort(broker), 9092));
  const client = () =>
    new Consumer({
      clientId: 'keyrow',
      groupId: group,
      bootstrapBrokers: brokers,
      ...(tls && {
        tls: { ...identity, rejectUnauthorized: verify },
        tlsServerName: servername ?? !brokers.some(({ host }) => isIP(host)),
      }),
      ...(sasl && { sasl }),
      protocols: [{ name: purpose, version: 1 }],
      sessionTimeout: SESSION_MS,
      rebalanceTimeout: 2 * SESSION_MS,
      heartbeatInterval: 1000,
      retries: 2,
      retryDelay: 200,
    });
  const [member, fetcher] = [client(), client()];
  return { member, fetcher, close: async () => void (await Promise.allSettled([member.close(), fetcher.close()])) };
}

/** The library wraps a failure once for each layer and each retry. */
function causesOf(error: unknown): Error[] {
  if (!(error instanceof Error)) return [];
  const inner = error instanceof AggregateError ? error.errors : [error.cause];
  return [error, ...inner.flatMap(causesOf)];
}

export function kafkaFailure(cause: unknown, { brokers, topic, sasl, tls }: KafkaSettings, group: string): KeyrowError {
  if (cause instanceof KeyrowError) return cause;
  const server = msg('changes.kafkaAt', { brokers: brokers.join(', ') });
  const causes = causesOf(cause);
  const said = (pattern: RegExp) =>
    causes.some((error) => pattern.test('apiId' in error ? String(error.apiId) : error.message));
  const failure = (code: KeyrowError['code'], message: Message) => new KeyrowError(code, message, { cause });

  if (said(/UNSUPPORTED_SASL_MECHANISM|ILLEGAL_SASL_STATE/))
    return failure('denied', msg('changes.saslMechanismRefused', { server }));
  if (said(/SASL_AUTHENTICATION_FAILED/)) return failure('denied', msg('changes.refusedLogin', { server }));
  if (said(/TOPIC_AUTHORIZATION_FAILED/)) return failure('denied', msg('changes.topicForbidden', { server, topic }));
  if (said(/GROUP_AUTHORIZATION_FAILED/)) return failure('denied', msg('changes.groupForbidden', { server, group }));
  if (said(/UNKNOWN_TOPIC_OR_PARTITION|^Unknown topic/))
    return failure('server', msg('changes.noTopic', { server, topic }));
  if (said(/INCONSISTENT_GROUP_PROTOCOL/)) {
    return failure('refused', msg('changes.groupInUse', { server, group }));
  }
  if (said(/^(Unsupported API|No usable implementation)/)) return failure('server', msg('changes.tooOld', { server }));
  if (said(/^zstd is not supported/)) return failure('server', msg('changes.holdsZstdMessages', { server }));
  const root = causes.at(-1) ?? cause;
  if (said(/^Connection closed/) && !(sasl && tls)) {
    return failure(
      'connection',
      msg('changes.closedConnection', { server, detail: tls ? 'sasl' : msg('changes.tlsOrSasl') }),
    );
  }
  if (said(/^(Connection|Cannot connect) to /)) return cannotConnect(server, root);
  return failure('connection', msg('changes.cannotBeRead', { server, reason: clauseOf(root) }));
}
