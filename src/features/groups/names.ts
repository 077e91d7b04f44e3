import type { Pane } from '../../panes/pane.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { USER } from '../../protocol/mail.ts';
import { foldName, isNamed } from '../../protocol/names.ts';

/** Mail to these names goes to the user and to the main agent, and mail from them is taken for theirs. */
export const isReservedName = (name: string): boolean => [USER.name, 'main'].includes(foldName(name));

export function assertWorkerName(name: string | undefined): void {
  if (name !== undefined && isReservedName(name))
    throw new PaddockError('invalid', `A worker cannot be named "${name}": in mail, that means someone else.`);
}

/** By id or handle, or by the title or the branch of the task that it leads, if only one does. */
export function findAmong(panes: Pane[], reference: string): Pane | undefined {
  const exact = panes.find(({ id, record }) => isNamed(reference, [id, record.name], undefined));
  const [leader, other] = panes.filter(
    ({ marks: { task, leadsTask } }) =>
      task && leadsTask && isNamed(reference, [task.id, task.title, task.branch], undefined),
  );
  return exact ?? (other ? undefined : leader);
}
