import { Matcher, termsOf } from '../../../protocol/search.ts';

const NAME = 'search-match';

function rangesIn(element: Element, matcher: Matcher): Range[] {
  const ranges: Range[] = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    for (const [start, end] of matcher.marks(node.textContent ?? '')) {
      const range = new Range();
      range.setStart(node, start);
      range.setEnd(node, end);
      ranges.push(range);
    }
  }
  return ranges;
}

/** Marks a search's words in an element as its text arrives, and reports the first. Returns how to stop. */
export function markMatches(element: Element, query: string, onFirst: (range: Range) => void): () => void {
  const matcher = new Matcher(termsOf(query));
  const mark = () => {
    const ranges = rangesIn(element, matcher);
    CSS.highlights.set(
      NAME,
      ranges.reduce((all, range) => all.add(range), new Highlight()),
    );
    if (ranges[0]) onFirst(ranges[0]);
  };
  const observer = new MutationObserver(mark);
  observer.observe(element, { childList: true, subtree: true });
  mark();
  return () => {
    observer.disconnect();
    CSS.highlights.delete(NAME);
  };
}
