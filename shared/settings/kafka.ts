import { z } from 'zod';
import { choice } from './choice.ts';
import { tlsBlock } from './connection.ts';
import { soleVariable } from './url.ts';

const BROKER = /^(\[[\da-f:.]+\]|[\w.-]+):\d{1,5}$/i;

/** A list, or `a:9092,b:9092` as Kafka's own settings spell it. */
const brokers = z.preprocess(
  (value) => (typeof value === 'string' ? value.split(',').map((broker) => broker.trim()) : value),
  z
    .array(z.string().regex(BROKER, 'must be host:port, such as 127.0.0.1:9092'), 'must be a list of host:port')
    .min(1, 'must name at least one broker'),
);

const sasl = z.strictObject({
  mechanism: choice(['plain', 'scram-sha-256', 'scram-sha-512']).optional().describe('plain by default'),
  username: z.string().min(1),
  password: z.string().refine(soleVariable, `must name a variable, such as \${KAFKA_PASSWORD}: this file is shared`),
});

export const kafkaFeedSchema = z.strictObject({
  feed: z.literal('kafka'),
  brokers,
  topic: z.string().regex(/^[\w.-]{1,249}$/, 'must be one topic name: letters, digits, ".", "_" and "-"'),
  group: z.string().min(1).optional().describe('Consumer group; by default one derived from the mapping'),
  tls: z.union([z.boolean(), tlsBlock], 'must be true, false or a block').optional(),
  sasl: sasl.optional(),
});

export type KafkaSettings = z.infer<typeof kafkaFeedSchema>;
