import { classOf, flattened, membersOf, NOT_LOADED, names, type Wrapper, type Wrappers } from './wrapper.ts';

const DJANGO = names('_state _django_version _prefetched_objects_cache');
const djangoModel: Wrapper = (model) => {
  const state = model.get('_state');
  if (classOf(state) !== 'django.db.models.base.ModelState') return undefined;
  const relations = [
    ...membersOf(membersOf(state).get('fields_cache')),
    ...membersOf(model.get('_prefetched_objects_cache')),
  ];
  const flat = flattened(model, DJANGO);
  for (const name of flat.keys()) if (name.startsWith('_prefetch_related_val_')) flat.delete(name);
  for (const [name, related] of relations) flat.set(flat.has(name) ? `${name} (2)` : name, related);
  return flat;
};

const djangoQuerySet: Wrapper = (set) =>
  classOf(set) && set.has('model') ? (set.get('_result_cache') ?? NOT_LOADED) : undefined;

/** The column holds the file's name, and is empty where there is no file. */
const djangoFile: Wrapper = (file) =>
  classOf(file) && file.has('name') && file.has('_file') ? (file.get('name') ?? '') : undefined;

const SQLALCHEMY = names('_sa_instance_state');
/** A commit expires an instance: it forgets its columns until they are next read. */
const sqlAlchemyModel: Wrapper = (model) =>
  membersOf(model.get('_sa_instance_state')).get('expired') === true ? NOT_LOADED : flattened(model, SQLALCHEMY);

/** Pickle tells a subclass of list from an object only by its items, so an empty collection comes as an object. */
const sqlAlchemyCollection: Wrapper = (collection) => {
  const items = flattened(collection, names('_sa_adapter'));
  return items.size > 1 ? items : [];
};

const PYDANTIC = names(`
  __dict__ __pydantic_extra__ __pydantic_fields_set__ __pydantic_private__ __fields_set__ __private_attribute_values__`);
const pydanticModel: Wrapper = (model) => {
  if (!classOf(model)) return undefined;
  const parts = ['__dict__', '__pydantic_extra__', '__pydantic_private__', '__private_attribute_values__'];
  return flattened(model, PYDANTIC, ...parts.map((name) => model.get(name)));
};

export const PYTHON: Wrappers = {
  byMember: {
    _state: djangoModel,
    _result_cache: djangoQuerySet,
    _sa_adapter: sqlAlchemyCollection,
    _committed: djangoFile,
    _sa_instance_state: sqlAlchemyModel,
    __dict__: pydanticModel,
  },
};
