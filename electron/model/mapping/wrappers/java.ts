import { flattened, lazyRecord, member, NOT_LOADED, names, type Wrapper, type Wrappers } from './wrapper.ts';

/** A proxy that was loaded is serialized as its entity, so this is always one that was not. */
const hibernateProxy: Wrapper = (proxy) => {
  const id = proxy.get('id') ?? null;
  if (id === null || id instanceof Map) return NOT_LOADED;
  const getter = proxy.get('identifierGetterMethodName');
  const name = typeof getter === 'string' ? getter.replace(/^get(.)/, (_, first) => first.toLowerCase()) : 'id';
  return lazyRecord(proxy.get('entityName'), name, id);
};

const hibernateCollection: Wrapper = (collection) => {
  if (collection.get('initialized') === false) return NOT_LOADED;
  return ['bag', 'collection', 'set', 'list', 'map', 'values'].map((name) => collection.get(name)).find(Boolean);
};

const PROXY_PROPERTIES = names('hibernateLazyInitializer handler');
/** Jackson writes a proxy's own getters beside the entity's. */
const hibernateProxyAsJson: Wrapper = (entity) => flattened(entity, PROXY_PROPERTIES);

export const JAVA: Wrappers = {
  byMember: { hibernateLazyInitializer: hibernateProxyAsJson },
  byClass: [
    [/^org\.hibernate\.proxy\.[\w.]*SerializableProxy$/, hibernateProxy],
    [/^org\.hibernate\.collection\.\w+\.Persistent\w+$/, hibernateCollection],
    [/^java\.util\.Optional$/, member('value')],
    [/^com\.google\.common\.base\.Present$/, member('reference')],
    [/^com\.google\.common\.base\.Absent$/, () => null],
    [/^com\.google\.common\.collect\.Immutable(?:List|Set)\$SerializedForm$/, member('elements')],
    [/^com\.alicp\.jetcache\.CacheValueHolder$/, (holder) => holder.get('value') ?? null],
  ],
};
