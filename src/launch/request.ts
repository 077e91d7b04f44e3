// What the launcher is asked, and what it asks of others.

import type { AgentLaunch } from '../agents/launch.ts';
import type { Profile } from '../agents/profiles.ts';
import type { Pane } from '../panes/pane.ts';
import type { NewPane } from '../panes/panes.ts';
import type { PaneOwner } from '../panes/record.ts';
import type { Limits } from '../platform/cgroups/limits.ts';
import type { Environment } from '../platform/programs.ts';
import type { WorkerRequest } from '../protocol/contract/groups.ts';
import type { Launch } from '../protocol/contract/panes.ts';
import type { Grants } from '../protocol/group.ts';
import type { PaneSandbox } from '../protocol/task.ts';
import type { SandboxRequest } from '../sandboxes/sandboxes.ts';

/** A saved conversation to go on with, or to copy. */
export interface Continuation {
  how: 'resume' | 'fork';
  /** The agent's own id for it, and the file that has it. */
  id: string;
  log: string;
  /** The HOME and the adapter's variables under which it was saved. */
  variables?: Environment | undefined;
}

/** The flags and the model that an agent was given. */
export type AgentFlags = NonNullable<AgentLaunch['exactly']>;

/** What a group has granted to one of its members. */
export interface Grant {
  /** The id that its pane is to have. */
  pane: string;
  workspace: string;
  limits: Limits;
  sandbox: Grants['sandbox'];
  /** The file that the group reads in place of `paddock.toml`. */
  config: string | undefined;
}

export interface SandboxLaunch extends Omit<PaneSandbox, 'kind'> {
  request: SandboxRequest;
  /** The agent's program as the sandbox knows it. */
  agentCommand?: string[];
  /** Flags that give a new conversation an id that is known beforehand. */
  startsAs?: { args: string[]; conversation: string } | undefined;
}

export interface LaunchRequest
  extends Pick<Launch, 'cwd' | 'workspace' | 'name' | 'agent' | 'model' | 'prompt' | 'size' | 'env' | 'config'>,
    Partial<Pick<Launch, 'args' | 'scheme' | 'private'>>,
    Pick<PaneOwner, 'assistant' | 'task'> {
  /** The pane whose agent asks. Null for the user, and for Paddock on the user's behalf. */
  by: Pane | null;
  /** Asks for a place in that workspace's group. What a member's agent starts needs one in any case. */
  worker?: Pick<WorkerRequest, 'workspace' | 'group' | 'memoryMb'> | undefined;
  /** A directory of its project, if `cwd` is none. */
  project?: string;
  /** Set once it has been admitted. */
  grant?: Grant | undefined;
  /** The id of a pane that is stopped before this one starts, and so gives up its place in the group. */
  replaces?: string | null;
  /** For a caller that records the pane before it is made. */
  id?: string | undefined;
  /** A pane whose program has ended or sleeps, to start in again. */
  into?: Pane | undefined;
  /** What is shown in place of the command. */
  shownCommand?: string[];
  purpose?: NewPane['purpose'];
  /** A line for `sh` that runs first. */
  setup?: string | undefined;
  limits?: Limits | undefined;
  continues?: Continuation | undefined;
  /** The HOME and the adapter's variables for a new conversation, in place of the caller's. */
  variables?: Environment | undefined;
  /** In place of the settings', the request's and the conversation's own. */
  flags?: AgentFlags | undefined;
  sandbox?: SandboxLaunch;
  /** For a plain host: its name, and the program of this host that reaches it. */
  plain?: Pick<NewPane, 'plainHost' | 'command' | 'shownCommand' | 'env' | 'startsIn'>;
}

export interface Admission {
  /** Calls `start` with a grant if the request needs one, and throws if there is none to give. */
  admit<T>(request: LaunchRequest, start: (grant: Grant | undefined) => Promise<T>): Promise<T>;
}

export interface FlagsMemory {
  /** Those that the conversation last ran with and that still apply, if Paddock saw it run. */
  of(profile: Profile, conversation: string): Promise<AgentFlags | undefined>;
}
