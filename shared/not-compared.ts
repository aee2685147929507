/** `notCompared`, parted for wording. */
export interface NotComparedParts {
  /** Cached data that nothing checked. */
  fields: string[];
  /** Lists whose items were checked, but not which rows belong in them. */
  lists: string[];
  /** The whole value is such a list. */
  isList: boolean;
}

export const partsOf = (paths: string[]): NotComparedParts => ({
  fields: paths.filter((path) => !path.endsWith('[]')),
  lists: paths.filter((path) => path.endsWith('[]') && path !== '[]').map((path) => path.slice(0, -2)),
  isList: paths.includes('[]'),
});
