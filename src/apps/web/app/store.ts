import { useRef, useSyncExternalStore } from 'react';

export interface Source<T> {
  getSnapshot(): T;
  subscribe(listener: () => void): () => void;
}

/** State that lives outside React, in the form that the client has too. */
export class Store<T extends object> implements Source<T> {
  readonly #listeners = new Set<() => void>();

  constructor(private state: T) {}

  readonly getSnapshot = (): T => this.state;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  update(change: Partial<T>): void {
    if (Object.entries(change).every(([key, value]) => this.state[key as keyof T] === value)) return;
    this.state = { ...this.state, ...change };
    for (const listener of this.#listeners) listener();
  }
}

/** A store that this browser keeps through a reload. With `shared`, its windows follow each other's changes. */
export function remembered<T extends object>(key: string, defaults: T, { shared = false } = {}): Store<T> {
  const read = (): T => ({ ...defaults, ...JSON.parse(localStorage.getItem(key) ?? '{}') });
  const store = new Store(read());
  // Writing another window's change back would undo its next one.
  let following = false;
  store.subscribe(() => following || localStorage.setItem(key, JSON.stringify(store.getSnapshot())));
  const follow = (event: StorageEvent) => {
    if (event.key !== key) return;
    following = true;
    store.update(read());
    following = false;
  };
  if (shared) window.addEventListener('storage', follow);
  return store;
}

/** What `find` gives once that is truthy, which is looked at after each change. Undefined if `signal` aborts first. */
export function until<T>(source: Source<unknown>, find: () => T, signal?: AbortSignal): Promise<T | undefined> {
  return new Promise((resolve) => {
    const look = () => {
      const found = find();
      if (!found && !signal?.aborted) return;
      stop();
      resolve(found || undefined);
    };
    const stop = source.subscribe(look);
    signal?.addEventListener('abort', look);
    look();
  });
}

/** `select` must return a part of the state or a plain value, never a new object. */
export function useSource<T, Part>(source: Source<T>, select: (state: T) => Part): Part {
  return useSyncExternalStore(source.subscribe, () => select(source.getSnapshot()));
}

export const sameItems = (a: unknown[], b: unknown[]) =>
  a.length === b.length && a.every((each, index) => each === b[index]);

/** For a `select` that makes a new list. Nothing renders again while its items stay the same. */
export function useList<T, Item>(source: Source<T>, select: (state: T) => Item[]): Item[] {
  const last = useRef<Item[]>([]);
  return useSource(source, (state) => {
    const items = select(state);
    if (!sameItems(items, last.current)) last.current = items;
    return last.current;
  });
}
