import { Store, useSource } from '../app/store.ts';

const texts = new Store<Record<string, string>>({});

const storageKey = (key: string) => `paddock.draft ${key}`;

export const keptText = (key: string): string =>
  texts.getSnapshot()[key] ?? localStorage.getItem(storageKey(key)) ?? '';

/** With `stored`, it outlasts a reload too. */
export function keepText(key: string, text: string, { stored = true } = {}): void {
  if (text && stored) localStorage.setItem(storageKey(key), text);
  else localStorage.removeItem(storageKey(key));
  texts.update({ [key]: text });
}

export const isStored = (key: string): boolean => localStorage.getItem(storageKey(key)) !== null;

/** Unsent text, which outlives the box that it was typed in. */
export const useKeptText = (key: string): string => useSource(texts, () => keptText(key));
