/** Settings from a form, without those that were left empty. */
export const filled = <Block extends object>(block: Block): Block =>
  Object.fromEntries(Object.entries(block).filter(([, value]) => value !== '' && value !== undefined)) as Block;
