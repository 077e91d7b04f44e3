import type { Signal } from './signal.ts';

type Patterns = Record<'blocked' | 'working' | 'ready', RegExp>;

/** Reads titles by these patterns, tried in the order blocked, working, ready. Any other title says nothing. */
export const titleReader =
  (patterns: Patterns) =>
  (title: string): Signal[] => {
    const phase = (['blocked', 'working', 'ready'] as const).find((name) => patterns[name].test(title));
    return phase ? [{ type: 'phase', phase }] : [];
  };
