/** A map that forgets what has not been set for a while: it holds the last `size` names at least, twice that at most. */
export class Recent<Value> {
  readonly #size: number;
  #young = new Map<string, Value>();
  #old = new Map<string, Value>();

  constructor(size: number) {
    this.#size = size;
  }

  get(name: string): Value | undefined {
    return (this.#young.has(name) ? this.#young : this.#old).get(name);
  }

  set(name: string, value: Value): Value {
    if (this.#young.size >= this.#size) [this.#old, this.#young] = [this.#young, new Map()];
    this.#young.set(name, value);
    return value;
  }

  clear(): void {
    this.#young.clear();
    this.#old.clear();
  }
}
