import { hasOnly, NOT_LOADED, names, type Wrapper, type Wrappers } from './wrapper.ts';

const LIST = names('$id $type $values');
const typedList: Wrapper = (list) => (hasOnly(list, LIST) ? list.get('$values') : undefined);

/** Names an object that is written out, and so compared, elsewhere in the document. */
const reference: Wrapper = (members) =>
  members.size === 1 && /^\d+$/.test(String(members.get('$ref'))) ? NOT_LOADED : undefined;

export const DOTNET: Wrappers = { byMember: { $values: typedList, $ref: reference } };
