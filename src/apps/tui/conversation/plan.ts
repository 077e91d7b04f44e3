import type { Line } from '../chrome/line.ts';
import { Highlighter } from './highlight.ts';
import { markdownRows } from './markdown.ts';

/** Lays out plans. `changed` is called when they would now come out differently. */
export function planLayout(changed: () => void): (markdown: string, cols: number) => Line[] {
  const highlighter = new Highlighter(changed);
  return (markdown, cols) =>
    markdownRows(markdown, cols, highlighter).map(({ margin, spans }) => [...margin, ...spans]);
}
