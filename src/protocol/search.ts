// What a search means. Every term must occur. A term is a run of words, whatever stands between them, so a path or an
// identifier is one term, as is anything in double quotes. Its last word may be the start of a longer one.

import type { Excerpt } from './conversation.ts';

export const LONGEST_QUERY = 500;

/** Scripts that put no space between words, or join particles to them. Each of their characters counts as a word. */
const UNSPACED = '\\u0e00-\\u0eff\\u3040-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af\\uf900-\\ufaff\\uff66-\\uff9f';
const UNSPACED_CHARACTER = new RegExp(`[${UNSPACED}]`, 'g');
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]$`);
const WORD_CHARACTER = `(?![${UNSPACED}])[\\p{L}\\p{N}]`;

/** A shorter word matches only as a whole, since nearly everything holds a word that starts with it. */
const SHORTEST_PREFIX = 3;

const EXCERPT = { before: 50, length: 200 };

export interface Term {
  words: string[];
  prefix: boolean;
}

export const spaceWords = (text: string): string => text.replace(UNSPACED_CHARACTER, ' $& ');

export function termsOf(query: string): Term[] {
  const parts = query.normalize().matchAll(/["“]([^"“”]*)["”]|\S+/g);
  return [...parts].flatMap(([part, quoted]) => {
    const words = spaceWords(part).match(/[\p{L}\p{N}]+/gu);
    return words ? { words, prefix: quoted === undefined && (words.at(-1)?.length ?? 0) >= SHORTEST_PREFIX } : [];
  });
}

function patternOf({ words, prefix }: Term): string {
  const [first = '', last = ''] = [words[0], words.at(-1)];
  const start = IS_UNSPACED.test(first) ? '' : `(?<!${WORD_CHARACTER})`;
  const end = prefix || IS_UNSPACED.test(last) ? '' : `(?!${WORD_CHARACTER})`;
  const gap = (word: string, next: string) =>
    `[^\\p{L}\\p{N}]${IS_UNSPACED.test(word) || IS_UNSPACED.test(next) ? '*' : '+'}`;
  return start + words.map((word, index) => (index > 0 ? gap(words[index - 1] ?? '', word) : '') + word).join('') + end;
}

/** Finds the terms of a query in text. */
export class Matcher {
  readonly #each: RegExp[];
  readonly #any: RegExp;

  constructor(terms: Term[]) {
    this.#each = terms.map((term) => new RegExp(patternOf(term), 'iu'));
    this.#any = new RegExp(terms.map(patternOf).join('|') || '(?!)', 'giu');
  }

  matches(text: string): boolean {
    return this.#each.length > 0 && this.#each.every((term) => term.test(text));
  }

  marks(text: string): Excerpt['marks'] {
    return [...text.matchAll(this.#any)].map(({ index, 0: found }) => [index, index + found.length]);
  }

  /** One line around the first match. */
  excerpt(whole: string): Excerpt {
    const start = Math.max(0, whole.search(this.#any) - EXCERPT.before);
    const end = start + EXCERPT.length;
    const line = whole.slice(start, end).replace(/[\s\p{Cc}\p{Cs}]+/gu, ' ');
    const text = (start > 0 ? '…' : '') + line.trim() + (end < whole.length ? '…' : '');
    return { text, marks: this.marks(text) };
  }
}
