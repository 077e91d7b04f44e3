interface Searchable {
  title: string;
  detail?: string;
  keywords?: string;
}

/** Those that hold every word of the query: first where it is the title, then where the title starts with it. */
export function matching<T extends Searchable>(choices: readonly T[], query: string): T[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const phrase = words.join(' ');
  const rank = ({ title }: T) => {
    const lower = title.toLowerCase();
    return [lower === phrase, lower.startsWith(phrase), words.every((word) => lower.includes(word)), true].indexOf(
      true,
    );
  };
  return choices
    .filter(({ title, detail = '', keywords = '' }) =>
      words.every((word) => `${title} ${detail} ${keywords}`.toLowerCase().includes(word)),
    )
    .sort((a, b) => rank(a) - rank(b));
}
