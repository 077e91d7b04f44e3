import { LanguageDescription } from '@codemirror/language';
import { languages } from '@codemirror/language-data';
import { highlightCode, tagHighlighter, tags } from '@lezer/highlight';
import type { Line, Span, Style } from '../chrome/line.ts';

/** Parsing more would hold up the keys. */
const LONGEST_CODE = 30_000;

const HIGHLIGHTER = tagHighlighter([
  { tag: [tags.keyword, tags.tagName], class: 'keyword' },
  { tag: [tags.string, tags.regexp, tags.inserted], class: 'success' },
  { tag: [tags.number, tags.bool, tags.null, tags.atom], class: 'attention' },
  { tag: [tags.typeName, tags.className, tags.function(tags.variableName), tags.attributeName], class: 'code' },
  { tag: tags.deleted, class: 'failure' },
  { tag: [tags.comment, tags.meta], class: 'dim' },
] satisfies { tag: unknown; class: Style }[]);

/** Colours code. Each grammar is loaded on first use: until `loaded` is called, its code is plain. */
export class Highlighter {
  readonly #asked = new Set<LanguageDescription>();

  constructor(private readonly loaded: () => void) {}

  /** `language` is a name or a file's extension. */
  spans(code: string, language: string | undefined): Line {
    if (!language) return [[code]];
    const known =
      LanguageDescription.matchLanguageName(languages, language, false) ??
      LanguageDescription.matchFilename(languages, `file.${language}`);
    if (known && !known.support && !this.#asked.has(known)) {
      this.#asked.add(known);
      known.load().then(this.loaded, () => {});
    }
    if (!known?.support || code.length > LONGEST_CODE) return [[code]];
    const spans: Span[] = [];
    highlightCode(
      code,
      known.support.language.parser.parse(code),
      HIGHLIGHTER,
      (text, styles) => spans.push([text, (styles.split(' ').at(-1) || 'plain') as Style]),
      () => spans.push(['\n']),
    );
    return spans;
  }
}
