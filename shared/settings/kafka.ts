import { z } from 'zod';
import { zodMsg } from '../messages/message.ts';
import { choice } from './choice.ts';
import { tlsBlock } from './connection.ts';
import { soleVariable } from './url.ts';

const BROKER = /^(\[[\da-f:.]+\]|[\w.-]+):\d{1,5}$/i;

/** A list, or `a:9092,b:9092` as Kafka's own settings spell it. */
const brokers = z.preprocess(
  (value) => (typeof value === 'string' ? value.split(',').map((broker) => broker.trim()) : value),
  z
    .array(z.string().regex(BROKER, zodMsg('settings.mustBeAddress')), zodMsg('settings.mustBeAddressList'))
    .min(1, zodMsg('settings.needsBroker')),
);

const sasl = z.strictObject({
  mechanism: choice(['plain', 'scram-sha-256', 'scram-sha-512']).optional().describe('plain by default'),
  username: z.string().min(1),
  password: z.string().refine(soleVariable, zodMsg('settings.mustNameVariable')),
});

export const kafkaFeedSchema = z.strictObject({
  feed: z.literal('kafka'),
  brokers,
  topic: z.string().regex(/^[\w.-]{1,249}$/, zodMsg('settings.mustBeTopic')),
  group: z.string().min(1).optional().describe('Consumer group; by default one derived from the mapping'),
  tls: z.union([z.boolean(), tlsBlock], zodMsg('settings.badTls')).optional(),
  sasl: sasl.optional(),
});

export type KafkaSettings = z.infer<typeof kafkaFeedSchema>;
