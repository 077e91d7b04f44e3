// What the TUI and the browser both say of a group and its mail.

import type { GroupReport } from '../protocol/contract/groups.ts';
import type { Group, Load } from '../protocol/group.ts';
import { type Envelope, USER } from '../protocol/mail.ts';
import type { State } from '../protocol/state.ts';

/** The latest envelopes of a workspace, newest first. */
export const mailIn = (mail: State['mail'], workspace: string): Envelope[] =>
  Object.values(mail)
    .filter((envelope) => envelope.workspace === workspace)
    .sort((a, b) => b.id - a.id);

export const isUsers = ({ from, to }: Envelope): boolean => from.id === USER.id || to.id === USER.id;

export const statusOfGroup = ({ paused, main }: Group): string => (paused ? 'paused' : (main?.status ?? 'stopped'));

export const memoryOf = ({ memoryBytes }: Load): string => `${Math.round(memoryBytes / 2 ** 20)} MB`;

export function describeGrants({ grants, reservedMb, members }: GroupReport): [label: string, value: string][] {
  const active = members.filter(({ role, pane }) => role === 'worker' && pane.exitCode === null).length;
  const agents = grants.agents ? grants.agents.join(', ') || 'no agent' : 'any agent';
  return [
    ['Workers', `${active} of ${grants.workers} active; ${agents}`],
    ['Memory', `${reservedMb} of ${grants.memoryMb} MB reserved; ${grants.memberMemoryMb} MB a member`],
    ['Processes', `up to ${grants.pids}`],
    ['CPU', grants.cpus ? `${grants.cpus} ${grants.cpus === 1 ? 'core' : 'cores'}` : 'all cores'],
    ['Members run', grants.sandbox === 'host' ? 'on the host, with no isolation' : `in ${grants.sandbox} sandboxes`],
  ];
}
