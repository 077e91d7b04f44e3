/** Work that shares a key runs one at a time, in order. */
export class KeyedLock {
  readonly #last = new Map<string, Promise<unknown>>();

  hold<T>(key: string, work: () => Promise<T>): Promise<T> {
    const result = (this.#last.get(key) ?? Promise.resolve()).then(work);
    const over: Promise<unknown> = result
      .catch(() => {})
      .then(() => this.#last.get(key) === over && this.#last.delete(key));
    this.#last.set(key, over);
    return result;
  }
}

/** Like `Promise.all` over `map`, with only a few under way at once. */
export async function mapFewAtOnce<Item, Result>(
  items: Item[],
  map: (item: Item) => Promise<Result>,
  few = 3,
): Promise<Result[]> {
  const results: Result[] = [];
  const waiting = items.entries();
  const work = async () => {
    for (const [index, item] of waiting) results[index] = await map(item);
  };
  await Promise.all(Array.from({ length: few }, work));
  return results;
}
