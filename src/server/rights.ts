// Checks a call against what its procedure declares.

import { getContractRouter, isContractProcedure } from '@orpc/contract';
import type { System } from '../platform/system.ts';
import { assertPosix, SYSTEM } from '../platform/system.ts';
import type { Access } from '../protocol/contract/access.ts';
import { contract } from '../protocol/contract/index.ts';
import { PaddockError } from '../protocol/errors.ts';
import { printable } from '../protocol/text.ts';

/** `observe` is a paired device that may only look, and `pane` the credential of a pane. */
export type Rights = 'full' | 'observe' | 'pane';

/** Undefined for a procedure that does not exist. */
export function accessOf(path: readonly string[]): Access | undefined {
  const procedure = path.length === 2 ? getContractRouter(contract, path) : undefined;
  return isContractProcedure(procedure) ? (procedure['~orpc'].meta as Access) : undefined;
}

export const notForAgents = (action: string): PaddockError =>
  new PaddockError(
    'refused',
    `A command that an agent runs may not ${action}. Ask the user to, or to set safety.agents_act_as_user in config.toml.`,
  );

/** `isPerson` costs a look at the caller's ancestors, so it is asked only where it decides something. */
export function assertMayCall(
  caller: { rights: Rights; isPerson(): boolean },
  path: readonly string[],
  input: Record<string, unknown>,
  system: System = SYSTEM,
): void {
  const [access, name] = [accessOf(path), printable(path.join('.'))];
  const { rights } = caller;
  if (rights !== 'full' && !access?.openTo.includes(rights === 'pane' ? 'pane' : 'observer')) {
    const who = rights === 'pane' ? "A pane's credential" : 'This device may only observe, and';
    throw new PaddockError('forbidden', `${who} cannot call ${name}.`);
  }
  if (!access) throw new PaddockError('incompatible', `The server lacks ${name}. Run \`paddock server restart\`.`);
  const action = access.forUser?.(input) || (rights === 'full' && !access.openTo.includes('agent') && `call ${name}`);
  if (action && !caller.isPerson()) throw notForAgents(action);
  if (access.needsPosix) assertPosix(access.needsPosix, system);
}
