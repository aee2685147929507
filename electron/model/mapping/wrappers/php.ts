import type { Value } from '../../codecs/codec.ts';
import { timeOf } from '../../codecs/php/values.ts';
import {
  classOf,
  flattened,
  hasOnly,
  lazyRecord,
  member,
  NOT_LOADED,
  names,
  type Wrapper,
  type Wrappers,
} from './wrapper.ts';

const ELOQUENT = names(`
  connection table primaryKey keyType incrementing with withCount preventsLazyLoading perPage exists wasRecentlyCreated
  escapeWhenCastingToString attributes original changes previous casts classCastCache attributeCastCache dates
  dateFormat appends dispatchesEvents observables relations touches relationAutoloadCallback relationAutoloadContext
  timestamps usesUniqueIds hidden visible fillable guarded forceDeleting authPasswordName rememberTokenName
  pivotParent pivotRelated foreignKey relatedKey morphType morphClass`);

const eloquentModel: Wrapper = (model) =>
  classOf(model) && model.has('attributes') && model.has('relations')
    ? flattened(model, ELOQUENT, model.get('attributes'), model.get('relations'))
    : undefined;

/** A collection that was filtered keeps its items' old positions as keys, and one that was keyed has its ids. */
function itemsOf(items: Value | undefined): Value | undefined {
  const isList = items instanceof Map && items.size > 0 && [...items.values()].every((item) => classOf(item));
  return isList ? [...items.values()] : items;
}

const COLLECTION = names('@class items escapeWhenCastingToString');
const laravelCollection: Wrapper = (collection) =>
  hasOnly(collection, COLLECTION) ? itemsOf(collection.get('items')) : undefined;

const PAGINATOR = names(
  'path query fragment pageName onEachSide options cursorName parameters escapeWhenCastingToString',
);
/** A page is only part of a list, so it stays an object: its `items` beside its number and the total. */
const laravelPaginator: Wrapper = (page) => (page.has('options') ? flattened(page, PAGINATOR) : undefined);

const doctrineCollection: Wrapper = (collection) =>
  collection.get('initialized') === false ? NOT_LOADED : collection.get('collection');

const DOCTRINE_PROXY = names('__isInitialized__ __initializer__ __cloner__');
/** Until it is loaded, a proxy's properties hold their defaults, but for the id. */
const doctrineProxy: Wrapper = (proxy) => {
  if (proxy.get('__isInitialized__') !== false) return flattened(proxy, DOCTRINE_PROXY);
  const id = proxy.get('id') ?? null;
  return id === null ? NOT_LOADED : lazyRecord(classOf(proxy), 'id', id);
};

const YII = names(`
  _attributes _oldAttributes _related _relationsDependencies _errors _validators _scenario _events _eventWildcards
  _behaviors`);
const yiiRecord: Wrapper = (record) =>
  classOf(record) && record.has('_attributes')
    ? flattened(record, YII, record.get('_attributes'), record.get('_related'))
    : undefined;

/** Yii stores a value beside its dependency, which is mostly null. Only Yii's own classes tell that from a list. */
export function yiiEntry([value, dependency, ...rest]: Value[]): Value | undefined {
  if (rest.length) return undefined;
  const record = Array.isArray(value) ? value[0] : value;
  const isYii = dependency === null && record instanceof Map && record.has('_oldAttributes');
  return isYii || classOf(dependency).startsWith('yii\\caching\\') ? value : undefined;
}

/** The first member is named by the packed expiry, and the tags follow it. */
const symfonyEntry: Wrapper = (entry) => [...entry.values()][1];

/** `json_encode` of a `DateTime`. */
const phpTime: Wrapper = (members) => (members.size === 3 && !classOf(members) ? timeOf(members) : undefined);

export const PHP: Wrappers = {
  byMember: {
    timezone_type: phpTime,
    wasRecentlyCreated: eloquentModel,
    __isInitialized__: doctrineProxy,
    _oldAttributes: yiiRecord,
  },
  byClass: [
    [/^Illuminate\\Pagination\\\w*Paginator$/, laravelPaginator],
    [/^Doctrine\\ORM\\PersistentCollection$/, doctrineCollection],
    [/^Doctrine\\Common\\Collections\\ArrayCollection$/, (collection) => itemsOf(collection.get('elements'))],
    [/^Illuminate\\Support\\(?:Stringable|Optional)$/, member('value')],
    [/\\\w*Collection$/, laravelCollection],
    [/^\\xa9$/i, symfonyEntry],
  ],
};
