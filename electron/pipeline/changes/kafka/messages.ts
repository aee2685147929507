import { type Message, msg } from '../../../../shared/messages/message.ts';
import { attempt, MAX_BYTES } from '../../../model/codecs/codec.ts';
import { parseJson } from '../../../model/codecs/json.ts';
import type { TableEvent } from '../table-events.ts';
import { canalEvent } from './canal.ts';
import { debeziumEvent, isDebeziumNotice } from './debezium.ts';
import { maxwellEvent } from './maxwell.ts';
import { type Members, UnreadableMessage } from './message-row.ts';

/** What a message that is not JSON most likely is, by its first byte. */
const OTHER_FORMATS: Record<number, Message> = {
  0: msg('changes.looksLikeAvro'),
  8: msg('changes.looksLikeCanalProtobuf'),
};

const FLATTENED = msg('changes.debeziumAdvice');

function eventOf(message: Members, at: number): TableEvent | undefined {
  const payload = message.has('schema') && message.has('payload') ? message.get('payload') : message;
  if (payload === null) return undefined;
  if (payload instanceof Map) {
    if (payload.has('isDdl')) return canalEvent(payload, at);
    if (payload.has('source') && (payload.has('op') || payload.has('ddl'))) {
      return debeziumEvent(payload, message.get('schema'), at);
    }
    if (payload.has('database') && payload.has('type')) {
      return (Array.isArray(payload.get('data')) ? canalEvent : maxwellEvent)(payload, at);
    }
    if (isDebeziumNotice(payload)) return undefined;
  }
  throw new UnreadableMessage(msg('changes.unknownMessageFormat', { flattened: FLATTENED }));
}

/**
 * Reads Canal's flat JSON, Debezium's JSON or Maxwell's, told apart by their members. Tombstones and other messages
 * that report no change give undefined. Throws `UnreadableMessage`.
 */
export function readMessage(value: Buffer | null | undefined, at: number): TableEvent | undefined {
  if (!value?.length) return undefined;
  if (value.length > MAX_BYTES)
    throw new UnreadableMessage(msg('changes.messageTooLarge', { maxBytes: MAX_BYTES / 2 ** 20 }));
  const message = attempt(() => parseJson(value.toString()));
  if (message === null) return undefined;
  if (!(message instanceof Map))
    throw new UnreadableMessage(OTHER_FORMATS[value[0] ?? 0] ?? msg('changes.notJsonObject'));
  const event = eventOf(message, at);
  if (event?.type === 'rows' && !(event.database && event.table))
    throw new UnreadableMessage(msg('changes.itNamesNoTable'));
  return event;
}
