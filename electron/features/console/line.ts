import { Command, type Redis } from 'ioredis';
import type { Bytes } from '../../../shared/bytes.ts';
import { nameOf, type Words } from '../../../shared/console/words.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { connectionLost } from '../../stores/net/failures.ts';
import { isReplyError } from '../../stores/redis/failures.ts';
import type { RedisNode } from '../../stores/redis/store.ts';
import { ReplyReader, type TypedReply } from './resp.ts';

const commandOf = (words: Words): Command =>
  new Command(
    nameOf(words),
    words.slice(1).map((word) => Buffer.from(word, 'latin1')),
  );

/** The first key of a command that ioredis knows. For any other, a cluster's redirection leads the way. */
export function keyOf(words: Words): Bytes | undefined {
  return new Command(nameOf(words).toLowerCase(), words.slice(1)).getKeys()[0] as Bytes | undefined;
}

/** A connection that sends through ioredis, and so past the read-only guard, and reads the replies for itself. */
export class Line {
  readonly #server: string;
  readonly #connection: Redis;
  #sent: readonly Words[] = [];
  #replies: TypedReply[] = [];
  #isHungUp = false;

  constructor(node: RedisNode, connection: Redis) {
    this.#server = `Redis at ${node.address}`;
    this.#connection = connection;
    const reader = new ReplyReader((reply) => this.#replies.push(reply));
    connection.stream.on('data', (chunk: Buffer) => reader.write(chunk));
  }

  get isOpen(): boolean {
    return this.#connection.status === 'ready' && this.#connection.stream.writable;
  }

  /** The commands of the latest round trip that have no reply. */
  get unanswered(): readonly Words[] {
    return this.#sent.slice(this.#replies.length);
  }

  /** One round trip. An error that the server sends is a reply like any other. After `hangUp`, the last may be missing. */
  async exchange(commands: readonly Words[]): Promise<TypedReply[]> {
    const { stream } = this.#connection;
    this.#sent = commands;
    this.#replies = [];
    stream.cork();
    const sent = commands.map((words) => this.#connection.sendCommand(commandOf(words)));
    stream.uncork();
    for (const outcome of await Promise.allSettled(sent)) {
      if (outcome.status === 'fulfilled' || isReplyError(outcome.reason) || this.#isHungUp) continue;
      throw outcome.reason instanceof KeyrowError ? outcome.reason : connectionLost(this.#server, outcome.reason);
    }
    return this.#replies;
  }

  /** Closes the sending half, which frees a blocked command on the server. Replies still arrive. */
  hangUp(): void {
    this.#isHungUp = true;
    this.#connection.stream.end();
  }

  close(): void {
    this.#connection.disconnect();
  }
}
