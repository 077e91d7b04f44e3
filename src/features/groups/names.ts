import { foldName } from '../../panes/names.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { USER } from '../../protocol/mail.ts';

/** Mail to these names goes to the user and to the main agent, and mail from them is taken for theirs. */
export const isReservedName = (name: string): boolean => [USER.name, 'main'].includes(foldName(name));

export function assertWorkerName(name: string | undefined): void {
  if (name !== undefined && isReservedName(name))
    throw new PaddockError('invalid', `A worker cannot be named "${name}": in mail, that means someone else.`);
}
