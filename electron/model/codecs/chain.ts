import { KeyrowError } from '../../../shared/errors.ts';
import { messageOfIssue, msg } from '../../../shared/messages/message.ts';
import {
  type CompressionName,
  chainSchema,
  isCompression,
  type SerializerName,
} from '../../../shared/settings/encoding.ts';
import type { Serializer } from './codec.ts';
import { fastjson } from './fastjson.ts';
import { readKryo, writeKryo } from './java/kryo.ts';
import { readJava } from './java/stream.ts';
import { writeJava } from './java/writer.ts';
import { json } from './json-serializer.ts';
import { readMsgpack, writeMsgpack } from './msgpack.ts';
import { readIgbinary } from './php/igbinary.ts';
import { readPhp, writePhp } from './php/serialize.ts';
import { readPickle } from './pickle/machine.ts';
import { readRuby } from './ruby/rails.ts';

export const SERIALIZER: Record<SerializerName, Serializer> = {
  json,
  fastjson2: fastjson,
  java: { read: readJava, write: writeJava },
  kryo: { read: readKryo, write: writeKryo },
  php: { read: readPhp, write: writePhp },
  igbinary: { read: readIgbinary },
  marshal: { read: readRuby },
  pickle: { read: readPickle },
  msgpack: { read: readMsgpack, write: writeMsgpack },
};

export interface Chain {
  compressions: CompressionName[];
  /** Absent if the chain names only compression: what is inside is then detected. */
  inner?: SerializerName | 'text';
}

const chains = new Map<string, Chain>();

export function chainOf(encoding: string): Chain {
  let chain = chains.get(encoding);
  if (!chain) {
    const { data, error } = chainSchema.safeParse(encoding);
    if (error)
      throw new KeyrowError(
        'invalid',
        msg('codecs.encoding', { encoding, message: error.issues.slice(0, 1).map(messageOfIssue) }),
      );
    const names = data.split('+');
    const inner = names.find((name) => !isCompression(name)) as Chain['inner'];
    chain = { compressions: names.filter(isCompression), inner };
    chains.set(encoding, chain);
  }
  return chain;
}
