import { PaddockError } from './errors.ts';
import type { Pane } from './pane.ts';
import { listed, shortened } from './text.ts';

/** What a sentence or a heading has room for. */
export const BRIEF_LENGTH = 48;

/** What a sentence calls a pane: `"Fix the login"`, or `tansy` for one with no title. */
export const mentionOf = ({ name, label }: Pick<Pane, 'name' | 'label'>): string =>
  label === name ? name : `"${shortened(label, BRIEF_LENGTH)}"`;

/** The form in which names are compared. */
export const foldName = (name: string): string => name.trim().normalize('NFC').toLowerCase();

const withWorkspace = (names: string[], workspace: string | undefined) =>
  workspace === undefined ? names : [...names, ...names.map((name) => `${workspace}/${name}`)];

/** Whether a reference is one of these names in any letter case, alone or as `WORKSPACE/NAME`. */
export const isNamed = (reference: string, names: string[], workspace: string | undefined): boolean =>
  withWorkspace(names, workspace).map(foldName).includes(foldName(reference));

/** All that a reference may mean. Two branches may differ only in letter case, so an exact spelling comes first. */
export function allNamed<T>(
  reference: string,
  candidates: T[],
  namesOf: (candidate: T) => [names: string[], workspace: string | undefined],
): T[] {
  const named = candidates.filter((candidate) => isNamed(reference, ...namesOf(candidate)));
  const exact = named.filter((candidate) => withWorkspace(...namesOf(candidate)).includes(reference));
  return exact.length > 0 ? exact : named;
}

export const severalTasks = (reference: string, choices: string[]): PaddockError =>
  new PaddockError('invalid', `Several tasks are called "${reference}": ${listed(choices)}. Name one of those.`);
