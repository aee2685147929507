import { type Message, msg } from '../messages/message.ts';

const NAMES: Record<string, Message> = {
  string: msg('keys.typeString'),
  hash: msg('keys.typeHash'),
  list: msg('keys.typeList'),
  set: msg('keys.typeSet'),
  zset: msg('keys.typeZset'),
  stream: msg('keys.typeStream'),
};

/** A key's type inside a message. A module's type keeps the name that Redis gives it. */
export const typeName = (type: string): Message => NAMES[type] ?? type;
