const shown = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value, null, 2));

/** The names and values of a tool's arguments, if a request's text is exactly their JSON. A command is left as it is. */
export function argumentsIn(text: string): [name: string, value: string][] | null {
  if (!text.startsWith('{\n')) return null;
  try {
    const parsed: object = JSON.parse(text);
    // Parsing drops a repeated name's first value, and nothing that would be allowed may go unseen.
    if (JSON.stringify(parsed, null, 2) !== text) return null;
    return Object.entries(parsed).map(([name, value]) => [name, shown(value)]);
  } catch {
    return null;
  }
}

/** For a row, which has room only for the start of a request: a file's path, and not the JSON around it. */
export const forRow = (text: string): string =>
  argumentsIn(text)
    ?.map(([, value]) => value)
    .join(' · ') ?? text;
