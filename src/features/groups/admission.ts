import type { Group } from '../../protocol/group.ts';

export interface Applicant {
  /** Null for a shell or a command. */
  agent: string | null;
  memoryMb: number;
  /** The pane that asks, or null for the user. */
  by: string | null;
}

/** Why a worker may not start, or null if it may. `reservations` are those of the workers that are active. */
export function whyRefused(
  { main, grants, paused }: Group,
  reservations: number[],
  applicant: Applicant,
): string | null {
  const { agent, memoryMb, by } = applicant;
  if (paused) return 'The group is paused. `paddock group resume` lets it go on.';
  if (main?.status !== 'running')
    return 'The group has no live main agent. `paddock tui recovery` lists what you can do.';
  if (by && by !== main.pane) return 'Only the main agent starts workers. Ask it to, by mail.';
  if (grants.agents && (agent ? !grants.agents.includes(agent) : by))
    return `The group's grant allows ${grants.agents.length > 0 ? `only ${grants.agents.join(', ')}` : 'no agent'}, and not ${agent ?? 'a command'}.`;
  if (reservations.length >= grants.workers)
    return `The group's grant allows ${grants.workers} active worker${grants.workers === 1 ? '' : 's'}, and it has ${reservations.length}.${grants.workers > 0 ? ' Stop one first.' : ''}`;
  const free = grants.memoryMb - reservations.reduce((sum, reserved) => sum + reserved, grants.memberMemoryMb);
  return memoryMb > free
    ? `The worker would reserve ${memoryMb} MB of memory, and ${Math.max(0, free)} MB of the group's ${grants.memoryMb} MB are free. Stop a worker, or reserve less with --memory-mb.`
    : null;
}
