import { randomBytes } from 'node:crypto';
import { copyFile, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Admin, Producer } from '@platformatic/kafka';
import { run } from '../features/demo/servers/install.ts';
import { freePort, LOOPBACK, PrivateServer } from '../features/demo/servers/private-server.ts';
import { makeCertificates } from './certificates.ts';
import { classPath } from './jars.ts';

const FRUGAL_JVM = ['-Xmx384m', '-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC'];

/** A real Apache Kafka broker: one KRaft node on loopback, with a plain listener and one for TLS with SASL. */
export class KafkaBroker {
  readonly username = 'keyrow';
  readonly password = randomBytes(9).toString('hex');
  server: PrivateServer;
  address: string;
  secureAddress: string;
  admin: Admin;
  #producer: Producer;

  static async start() {
    const broker = new KafkaBroker();
    const java = [...FRUGAL_JVM, '-cp', await classPath('kafka')];
    const [plain, secure, controller] = [await freePort(), await freePort(), await freePort()];
    broker.secureAddress = `${LOOPBACK}:${secure}`;
    broker.address = `${LOOPBACK}:${plain}`;
    broker.server = await PrivateServer.start({
      program: 'java',
      prepare: async (folder) => {
        const settings = join(folder, 'server.properties');
        const { ca, server } = await makeCertificates(`IP:${LOOPBACK}`);
        await copyFile(ca, join(folder, 'ca.pem'));
        await writeFile(join(folder, 'key.pem'), [await readFile(server.key), await readFile(server.cert)]);
        await writeFile(settings, broker.#settings(folder, `${LOOPBACK}:${controller}`));
        await run('java', [
          ...[...java, 'kafka.tools.StorageTool', 'format', '--standalone', '--config', settings],
          ...['--cluster-id', 'keyrow-test-cluster-0A'],
          ...['--add-scram', `SCRAM-SHA-512=[name=${broker.username},password=${broker.password}]`],
        ]);
      },
      args: () => [...java, 'kafka.Kafka', 'server.properties'],
      ready: /Kafka Server started/,
    });
    const client = { clientId: 'test', bootstrapBrokers: [broker.address], retries: 30, retryDelay: 200 };
    broker.admin = new Admin({ ...client, timeout: 60_000 });
    broker.#producer = new Producer({ ...client, timeout: 60_000 });
    return broker;
  }

  /** The file that vouches for the TLS listener. */
  get ca() {
    return join(this.server.folder, 'ca.pem');
  }

  async createTopic(partitions = 1) {
    const topic = `changes-${randomBytes(4).toString('hex')}`;
    await this.admin.createTopics({ topics: [topic], partitions, replicas: 1 });
    return topic;
  }

  /** Text is sent as it is, null as a tombstone, anything else as JSON. */
  async send(topic: string, values: unknown[], partitionOf = (_index: number) => 0) {
    const encode = (value) => Buffer.from(typeof value === 'string' ? value : JSON.stringify(value));
    const messages = values.map((value, index) => ({
      topic,
      partition: partitionOf(index),
      value: value === null ? undefined : encode(value),
    }));
    await this.#producer.send({ messages });
  }

  /** Sends each codec's values as one batch, compressed by Kafka's own Java client. */
  async sendFromJava(topic: string, byCodec: Record<string, unknown[]>) {
    const file = join(this.server.folder, `${topic}.txt`);
    const lines = Object.entries(byCodec).flatMap(([codec, values]) =>
      values.map((value) => `${codec} ${JSON.stringify(value)}\n`),
    );
    await writeFile(file, lines.join(''));
    const producer = join(import.meta.dirname, 'JavaProducer.java');
    await run('java', [...FRUGAL_JVM, '-cp', await classPath('kafka'), producer, this.address, topic, file]);
  }

  /** A group's committed offsets, by partition. */
  async committed(group: string) {
    const [{ topics }] = await this.admin.listConsumerGroupOffsets({ groups: [group] });
    const partitions = topics.flatMap(({ partitions }) => partitions);
    return partitions
      .sort((a, b) => a.partitionIndex - b.partitionIndex)
      .map(({ committedOffset }) => Number(committedOffset));
  }

  /** How many partitions each member of a group has. */
  async sharesOf(group: string) {
    const { members } = (await this.admin.describeGroups({ groups: [group] })).get(group);
    return Array.from(
      members.values(),
      ({ assignments }) => [...(assignments?.values() ?? [])].flatMap(({ partitions }) => partitions).length,
    );
  }

  async stop() {
    await Promise.allSettled([this.admin.close(), this.#producer.close()]);
    await this.server.stop();
  }

  #settings(folder: string, controller: string) {
    const security = 'org.apache.kafka.common.security';
    return `
      node.id=1
      process.roles=broker,controller
      log.dirs=${join(folder, 'data')}
      listeners=PLAINTEXT://${this.address},SASL_SSL://${this.secureAddress},CONTROLLER://${controller}
      listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT
      controller.listener.names=CONTROLLER
      controller.quorum.bootstrap.servers=${controller}
      ssl.keystore.type=PEM
      ssl.keystore.location=${join(folder, 'key.pem')}
      sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-512
      listener.name.sasl_ssl.plain.sasl.jaas.config=${security}.plain.PlainLoginModule required user_${this.username}="${this.password}";
      listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=${security}.scram.ScramLoginModule required;
      offsets.topic.num.partitions=1
      offsets.topic.replication.factor=1
      group.initial.rebalance.delay.ms=0
      log.cleaner.dedupe.buffer.size=2097152
    `;
  }
}
