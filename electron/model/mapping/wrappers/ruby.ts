import type { Value } from '../../codecs/codec.ts';
import { opaqueReason } from '../../codecs/objects.ts';
import {
  classOf,
  flattened,
  type Members,
  member,
  membersOf,
  NOT_LOADED,
  names,
  type Wrapper,
  type Wrappers,
} from './wrapper.ts';

const ACTIVE_RECORD = names(`
  attributes association_cache aggregation_cache new_record previously_new_record primary_key readonly destroyed
  marked_for_destruction destroyed_by_association strict_loading strict_loading_mode errors validation_context
  context_for_validation mutations_from_database mutations_before_last_save attributes_changed_by_setter
  transaction_state _start_transaction_state _last_transaction_return_status _committed_already_called
  _new_record_before_last_commit _trigger_update_callback _trigger_destroy_callback _touch_record _touch_attr_names
  _skip_dirty_tracking _already_called _saving _destroy_callback_already_called saving validating_belongs_to_for
  autosaving_belongs_to_for new_record_before_save`);

/** What the column holds, or would hold once the value that the application assigned was saved. */
function columnValue(attribute: Members): Value {
  const given = attribute.get('value_before_type_cast') ?? null;
  if (classOf(attribute).endsWith('::FromDatabase')) return given;
  const value = attribute.get('value') ?? given;
  const enumCodes = membersOf(membersOf(attribute.get('type')).get('mapping'));
  return (typeof value === 'string' ? enumCodes.get(value) : undefined) ?? value;
}

/** The row as it was read lies in `values`, and each attribute that was touched since in `attributes`. */
function columnsOf(set: Members): Members {
  const columns = new Map(membersOf(set.get('values')));
  for (const [name, attribute] of membersOf(set.get('attributes'))) {
    if (!classOf(attribute).endsWith('::Uninitialized')) columns.set(name, columnValue(membersOf(attribute)));
  }
  return columns;
}

/** An association is written as its name and a list of its variables. Undefined unless it is loaded. */
function targetOf(association: Value): Value | undefined {
  const data = membersOf(association).get('data');
  const pairs = Array.isArray(data) && Array.isArray(data[1]) ? data[1].filter(Array.isArray) : [];
  const variable = (name: string) => pairs.find(([each]) => each === name)?.[1];
  return variable('@loaded') === true ? variable('@target') : undefined;
}

/** A model as Rails writes it up to 7.0, and later unless it is told to use its shorter form. */
const activeRecord: Wrapper = (model) => {
  const set = membersOf(model.get('attributes'));
  if (!/^ActiveModel::(?:Lazy)?AttributeSet$/.test(classOf(set)) || opaqueReason(set.get('attributes')))
    return undefined;
  const loaded: Members = new Map();
  for (const [name, association] of membersOf(model.get('association_cache'))) {
    const target = targetOf(association);
    if (target !== undefined) loaded.set(name, target);
  }
  return flattened(model, ACTIVE_RECORD, columnsOf(set), loaded);
};

const relation: Wrapper = (query) => (query.get('loaded') === true ? query.get('records') : NOT_LOADED);

export const RUBY: Wrappers = {
  byMember: { new_record: activeRecord },
  byClass: [
    [/::ActiveRecord_(?:Association)?Relation$/, relation],
    [
      /::ActiveRecord_Associations_CollectionProxy$/,
      (proxy) => targetOf(proxy.get('association') ?? null) ?? NOT_LOADED,
    ],
    [/^ActiveModel::Type::Binary::Data$/, member('value')],
  ],
};
