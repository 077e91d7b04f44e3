// What commands that take several panes, tasks or checkouts share. With one operand, they print and fail as if they
// took only one.

import type { Api } from '../../protocol/contract/index.ts';
import { messageOf } from '../../protocol/errors.ts';
import type { Pane } from '../../protocol/pane.ts';
import { printable } from '../../protocol/text.ts';
import { Exit, exitStatusOf } from './exit.ts';
import { print, show, warn } from './output.ts';

/** What an operand stands for. `name` is what messages call it. */
export interface Target {
  id: string;
  name: string;
  /** For the lines of results and failures, where a name that was never typed would be hard to place. */
  typedAs?: string | undefined;
}

export interface Operands<T extends Target> {
  targets: T[];
  /** By what was typed, so that a script knows the shape of the JSON beforehand. */
  several: boolean;
}

/** Looks every operand up before anything is done, so that a mistyped one changes nothing. Each target counts once. */
export async function findAll<T extends Target>(
  references: string[],
  find: (reference: string) => T | Promise<T>,
): Promise<Operands<T>> {
  const targets = new Map<string, T>();
  for (const reference of references) {
    const target = await find(reference);
    targets.set(target.id, target);
  }
  return { targets: [...targets.values()], several: references.length > 1 };
}

export const findPanes = (api: Api, references: string[]): Promise<Operands<Pane & Target>> =>
  findAll(references, async (reference) => {
    const pane = await api.panes.get({ pane: reference });
    return { ...pane, typedAs: reference === pane.id ? undefined : reference };
  });

/** All of some names, for a question: `a, b and c`. */
export const allOf = (names: string[]): string =>
  names.length > 1 ? `${names.slice(0, -1).join(', ')} and ${names.at(-1)}` : names.join('');

/** Names a failure, and lets the command go on. It counts as timed out only if nothing else has failed. */
export function reportFailure({ name, typedAs }: Target, error: unknown): void {
  warn(`${typedAs ?? name}: ${messageOf(error)}`);
  if (process.exitCode !== Exit.failed) process.exitCode = exitStatusOf(error);
}

const LAYOUTS = {
  /** A line, after its target's name. */
  line: (name: string, text: string) => `${name}: ${text}`,
  /** Under a heading, as `head` prints several files. */
  section: (name: string, text: string) => `==> ${name} <==\n${text}\n`,
  /** For a text that says whose it is. */
  plain: (_: string, text: string) => text,
};

interface Action<T, Result> {
  act(target: T): Promise<Result>;
  /** The result, for a person. */
  describe?(result: Result, target: T): string | undefined;
  /** Throws if a result, which has been shown, means failure. */
  verify?(result: Result, target: T): Promise<void>;
  /** How each of several descriptions is printed. */
  layout?: keyof typeof LAYOUTS;
  /** All at once, as for waits, and not in order. */
  together?: boolean;
  /** Such a target goes last, since the action may end this command or take its directory away. */
  holdsThisCommand?(target: T): boolean;
}

/** With several, one failure stops no other, and the JSON is an array: a result or `{failed, error}` for each. */
export async function actOnEach<T extends Target, Result>(
  { targets, several }: Operands<T>,
  { json }: { json?: boolean },
  { act, describe, verify, layout = 'line', together, holdsThisCommand = () => false }: Action<T, Result>,
): Promise<void> {
  const entries = new Map<T, unknown>();
  const actOn = async (target: T) => {
    try {
      const result = await act(target);
      entries.set(target, result);
      const text = (!json && describe?.(result, target)) || '';
      if (!several) show(result, { json }, () => text);
      else if (!json && (text || layout === 'section'))
        print(LAYOUTS[layout](printable(target.typedAs ?? target.name), text));
      await verify?.(result, target);
    } catch (error) {
      if (!several) throw error;
      reportFailure(target, error);
      if (!entries.has(target)) entries.set(target, { failed: target.name, error: messageOf(error) });
    }
  };
  const turns = targets.toSorted((a, b) => Number(holdsThisCommand(a)) - Number(holdsThisCommand(b)));
  if (together) await Promise.all(turns.map(actOn));
  else for (const target of turns) await actOn(target);
  const inOrder = targets.map((target) => entries.get(target));
  if (several) show(inOrder, { json }, () => '');
}
