/** `interrupted` is a start that the server did not live to finish. No agent came of it. */
export type MainStatus = 'starting' | 'running' | 'stopped' | 'interrupted';

export interface Main {
  /** The id of its pane, chosen before the pane is made. That pane may be gone. */
  pane: string;
  /** Null for a pane without an agent that was made the main one. */
  agent: string | null;
  cwd: string;
  status: MainStatus;
  /** The last conversation in which it ran a turn. Unlike the pane's, this outlasts the agent. */
  conversation: string | null;
  resumable: boolean;
  /** The panes that it ran in before it was resumed. The workers that it started there are still its own. */
  earlierPanes?: string[] | undefined;
  /** In a sandbox it runs as this task. */
  task?: string | undefined;
}

export const MEMBER_SANDBOXES = ['host', 'bwrap', 'docker'] as const;

/** What a group may use. It is fixed when the group is created. */
export interface Grants {
  /** The agents that may be workers. Null allows all. */
  agents: string[] | null;
  /** How many may be active at once. */
  workers: number;
  /** What all members together may reserve. */
  memoryMb: number;
  /** What the main agent reserves, and a worker unless it asks for another amount. */
  memberMemoryMb: number;
  pids: number;
  cpus: number | null;
  sandbox: (typeof MEMBER_SANDBOXES)[number];
}

/** Which limits were read back as in force, and what applies them. */
export interface Enforcement {
  by: 'systemd' | 'cgroup' | 'container' | null;
  memory: boolean;
  pids: boolean;
  cpu: boolean;
}

/** A main agent and its workers. A workspace has at most one group, and a new main agent makes a new one. */
export interface Group {
  id: string;
  workspace: string;
  main: Main | null;
  /** Pane ids, oldest first. */
  workers: string[];
  /** The file that is read in place of the project's `paddock.toml`. */
  config: string | null;
  grants: Grants;
  /** The keys of `paddock.toml` that asked for more than the user had trusted it with. */
  withheld: string[];
  enforcement: Enforcement;
  paused: boolean;
}

/** What a pane's processes use now. */
export interface Load {
  /** Resident memory, summed. */
  memoryBytes: number;
  /** 100 is one core. */
  cpuPercent: number;
  processes: number;
}

const MEANS = { systemd: 'systemd user scopes', cgroup: 'a delegated cgroup', container: 'the container engine' };

export function describeEnforcement({ by, ...limits }: Enforcement): string {
  const lacking = Object.entries(limits).flatMap(([limit, inForce]) => (inForce ? [] : limit));
  if (!by || !(limits.memory || limits.pids)) return 'not enforced: workers are only admitted by their reservations';
  return `enforced by ${MEANS[by]}${lacking.length > 0 ? `, but not for ${lacking.join(' or ')}` : ''}`;
}

export const describeWithheld = ({ withheld }: Group): string =>
  `The group did not get the ${withheld.join(', ')} that paddock.toml asks for. After \`paddock trust\`, the next one will.`;

export const hasEnded = ({ status }: Main): boolean => status === 'stopped' || status === 'interrupted';
