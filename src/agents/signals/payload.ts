// Agents' payloads change between versions, so adapters pick out fields, and take a missing one as unknown.

/** Paths are written in the source, so they are few. Indexing the history asks for dozens in each record. */
const keysByPath = new Map<string, string[]>();

/** The value at a path such as `tool_input.questions.0.question`. */
export function field(value: unknown, path: string): unknown {
  let keys = keysByPath.get(path);
  if (!keys) {
    keys = path.split('.');
    keysByPath.set(path, keys);
  }
  let found = value as Record<string, unknown> | null | undefined;
  for (const key of keys) found = found?.[key] as typeof found;
  return found;
}

export function text(value: unknown, path: string): string | undefined {
  const found = field(value, path);
  return typeof found === 'string' && found !== '' ? found : undefined;
}

export function number(value: unknown, path: string): number | undefined {
  const found = field(value, path);
  return typeof found === 'number' && Number.isFinite(found) ? found : undefined;
}

/** A count that is left out is zero. One that is no number is NaN, so that its record counts as damaged. */
export function tokenCount(value: unknown, path: string): number {
  const found = field(value, path) ?? 0;
  return typeof found === 'number' ? found : Number.NaN;
}

/** Agents give a cost of zero for a model whose price they do not know. */
export const knownCost = (value: unknown, path: string): number | undefined => number(value, path) || undefined;

export function matches(value: unknown, path: string, pattern: RegExp): boolean {
  const found = text(value, path);
  return found !== undefined && pattern.test(found);
}

/** A time that is written as text, in milliseconds since the epoch. */
export function isoTime(value: unknown, path: string): number | undefined {
  const found = text(value, path);
  return (found && Date.parse(found)) || undefined;
}

export function list(value: unknown, path: string): unknown[] {
  const found = field(value, path);
  return Array.isArray(found) ? found : [];
}

/** Undefined for all but JSON text. */
export function parseJson(source: unknown): unknown {
  try {
    return typeof source === 'string' ? JSON.parse(source) : undefined;
  } catch {
    return undefined;
  }
}

/** What a tool was asked to do, exactly: its command if it has one, and otherwise all its input. */
export const toolText = (input: unknown): string => text(input, 'command') ?? JSON.stringify(input ?? {}, null, 2);

/** The progress of a to-do list whose entries have a `status`. */
export const planOf = (steps: unknown[]) =>
  steps.length > 0
    ? { done: steps.filter((step) => text(step, 'status') === 'completed').length, total: steps.length }
    : null;

/** For an agent that gives a provider's error only as words. */
export const outcomeOfError = (message = ''): 'quota' | 'error' =>
  /\b429\b|quota(?! project)|(rate|usage).limit|too many requests|RESOURCE_EXHAUSTED/i.test(message)
    ? 'quota'
    : 'error';
