// What screens say of a pane besides its label. All of it is untrusted text.

import { BRIEF_LENGTH } from '../protocol/names.ts';
import type { Pane } from '../protocol/pane.ts';
import { shortened } from '../protocol/text.ts';

/** Its label, for use within other text. */
export const briefLabel = ({ label }: Pick<Pane, 'label'>): string => shortened(label, BRIEF_LENGTH);

/** Its name in commands, unless that is its label. */
export const handleOf = ({ name, label }: Pane): string | null => (name === label ? null : name);

/** What its label leaves unsaid of its task: the title for a shell in its checkout, and the branch for its agent. */
export function taskNote({ label, task }: Pane): { kind: 'task' | 'branch'; text: string } | null {
  if (!task) return null;
  if (task.title !== label) return { kind: 'task', text: task.title };
  return task.branch === label ? null : { kind: 'branch', text: task.branch };
}

/** Everything by which a user may look for it. */
export const namesOf = ({ label, name, task }: Pane): string[] => [
  ...new Set([label, name, ...(task ? [task.title, task.branch] : [])]),
];
