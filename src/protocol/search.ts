// What a search means. Every term must occur. A term is a run of words, whatever stands between them, so a path or an
// identifier is one term, as is anything in double quotes. Its last word may be the start of a longer one.
// A term of one word may also start at a capital inside a name, as `Config` does in `parseConfig`.

import type { Excerpt } from './conversation.ts';

export const LONGEST_QUERY = 500;

/** Scripts that put no space between words, or join particles to them. Each of their characters counts as a word. */
const UNSPACED = '\\u0e00-\\u0eff\\u3040-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af\\uf900-\\ufaff\\uff66-\\uff9f';
const UNSPACED_CHARACTER = new RegExp(`[${UNSPACED}]`, 'g');
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]$`);
const WORD_CHARACTER = `(?![${UNSPACED}])[\\p{L}\\p{N}]`;

/** A shorter word matches only as a whole, since nearly everything holds a word that starts with it. */
const SHORTEST_PREFIX = 3;

/** Longer runs of letters and digits are encoded data, whose every capital would add a word to the index. */
const LONGEST_INNER_WORD = 48;

/** A capital that starts a word inside a name: `parseConfig`, `utf8Decode`, `HTTPServer`. */
const INNER_CAPITAL = /[A-Z](?:(?<=[a-z\d].)|(?<=[A-Z].)(?=[a-z]))/g;

const EXCERPT = { before: 50, length: 200 };

export interface Term {
  words: string[];
  prefix: boolean;
  /** Whether it may start inside a name. */
  inside: boolean;
}

/** Text with none of these is already in the form that is searched, and most text has none. */
const BEYOND_LATIN = /[\u0300-\uffff]/;

/** In one normal form, with a space between all words. */
export const spaceWords = (text: string): string =>
  BEYOND_LATIN.test(text) ? text.normalize().replace(UNSPACED_CHARACTER, ' $& ') : text;

const isAsciiWordCode = (code: number) =>
  (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || (code >= 48 && code <= 57);

/** Calls back with where each word inside a name starts, and where that name ends. All that is indexed passes here. */
function eachInnerWord(text: string, take: (start: number, end: number) => void): void {
  let end = 0;
  INNER_CAPITAL.lastIndex = 0;
  while (INNER_CAPITAL.test(text)) {
    const start = INNER_CAPITAL.lastIndex - 1;
    if (end <= start) for (end = start + 1; isAsciiWordCode(text.charCodeAt(end)); ) end++;
    if (end - start >= SHORTEST_PREFIX && end - start <= LONGEST_INNER_WORD) take(start, end);
  }
}

/** The rest of each name from each capital inside it, once: `ConfigFile File` for `parseConfigFile`. */
export function innerWords(text: string): string {
  const words = new Set<string>();
  eachInnerWord(text, (start, end) => words.add(text.slice(start, end)));
  return [...words].join(' ');
}

export function termsOf(query: string): Term[] {
  const parts = query.normalize().matchAll(/["“]([^"“”]*)["”]|\S+/g);
  return [...parts].flatMap(([part, quoted]) => {
    const words = spaceWords(part).match(/[\p{L}\p{N}]+/gu);
    if (!words) return [];
    const prefix = quoted === undefined && (words.at(-1)?.length ?? 0) >= SHORTEST_PREFIX;
    return { words, prefix, inside: prefix && /^[a-z\d]+$/i.test(words.join(' ')) };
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

type Mark = Excerpt['marks'][number];

function innerMarks(text: string, word: string): Mark[] {
  const marks: Mark[] = [];
  eachInnerWord(text, (start) => {
    if (text.slice(start, start + word.length).toLowerCase() === word) marks.push([start, start + word.length]);
  });
  return marks;
}

/** Finds the terms of a query in text. */
export class Matcher {
  readonly #each: { pattern: RegExp; inner: { word: string; anywhere: RegExp } | undefined }[];
  readonly #any: RegExp;

  constructor(terms: Term[]) {
    this.#each = terms.map((term) => {
      const word = term.words.join('').toLowerCase();
      const inner = term.inside ? { word, anywhere: new RegExp(word, 'i') } : undefined;
      return { pattern: new RegExp(patternOf(term), 'iu'), inner };
    });
    this.#any = new RegExp(terms.map(patternOf).join('|') || '(?!)', 'giu');
  }

  matches(text: string): boolean {
    return (
      this.#each.length > 0 &&
      this.#each.every(({ pattern, inner }) =>
        inner
          ? inner.anywhere.test(text) && (pattern.test(text) || innerMarks(text, inner.word).length > 0)
          : pattern.test(text),
      )
    );
  }

  /** In order, and none overlaps another. */
  marks(text: string): Excerpt['marks'] {
    const whole = [...text.matchAll(this.#any)].map(({ index, 0: found }): Mark => [index, index + found.length]);
    const marks: Mark[] = [];
    for (const mark of [...whole, ...this.#innerMarks(text)].sort(([a], [b]) => a - b))
      if (mark[0] >= (marks.at(-1)?.[1] ?? 0)) marks.push(mark);
    return marks;
  }

  /** One line around the first match, one at the start of a word if there is any. */
  excerpt(whole: string): Excerpt {
    const found = whole.search(this.#any);
    const first = found === -1 ? (this.#innerMarks(whole)[0]?.[0] ?? 0) : found;
    const start = Math.max(0, first - EXCERPT.before);
    const end = start + EXCERPT.length;
    const line = whole.slice(start, end).replace(/[\s\p{Cc}\p{Cs}]+/gu, ' ');
    const text = (start > 0 ? '…' : '') + line.trim() + (end < whole.length ? '…' : '');
    return { text, marks: this.marks(text) };
  }

  #innerMarks(text: string): Mark[] {
    return this.#each.flatMap(({ inner }) => (inner?.anywhere.test(text) ? innerMarks(text, inner.word) : []));
  }
}
