// Syntax colours, for the editor and for code that is only read. It is heavy: load it with `import()`.

import { HighlightStyle, LanguageDescription } from '@codemirror/language';
import { languages } from '@codemirror/language-data';
import { highlightCode, tags } from '@lezer/highlight';
import './code.css';

/** Longer code is left plain, as parsing it would hold up the page. */
const LONGEST = 40_000;

/** `code.css` colours these classes, so that a change of theme needs no new editor. */
export const HIGHLIGHTS = HighlightStyle.define([
  { tag: [tags.keyword, tags.operatorKeyword, tags.modifier], class: 'code-keyword' },
  { tag: [tags.string, tags.regexp, tags.inserted, tags.monospace], class: 'code-string' },
  { tag: [tags.number, tags.bool, tags.atom, tags.null, tags.escape], class: 'code-constant' },
  { tag: [tags.typeName, tags.className, tags.tagName, tags.link], class: 'code-type' },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName), tags.heading], class: 'code-function' },
  { tag: [tags.comment, tags.meta], class: 'code-comment' },
  { tag: [tags.invalid, tags.deleted], class: 'code-invalid' },
]);

/** A file's path, or a language's name or extension, as after a Markdown fence. */
export type Syntax = { path: string } | { name: string };

export interface Token {
  text: string;
  className: string;
}

export function languageOf(syntax: Syntax): LanguageDescription | null {
  if ('path' in syntax)
    return LanguageDescription.matchFilename(languages, syntax.path.slice(syntax.path.lastIndexOf('/') + 1));
  return (
    LanguageDescription.matchLanguageName(languages, syntax.name, false) ?? languageOf({ path: `.${syntax.name}` })
  );
}

/** The tokens of each line, or null for code that stays plain. */
export async function highlight(code: string, syntax: Syntax): Promise<Token[][] | null> {
  const support = code.length <= LONGEST && (await languageOf(syntax)?.load());
  if (!support) return null;
  const lines: Token[][] = [[]];
  const put = (text: string, className: string) => lines.at(-1)?.push({ text, className });
  highlightCode(code, support.language.parser.parse(code), HIGHLIGHTS, put, () => lines.push([]));
  return lines;
}
