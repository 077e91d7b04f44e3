import type { Assistant, AssistantService } from './assistant.ts';
import type { Repository } from './checkout.ts';
import type { Config } from './config.ts';
import type { IndexStatus } from './conversation.ts';
import type { Group } from './group.ts';
import type { Host } from './host.ts';
import type { InboxItem, QueuedPrompt } from './inbox.ts';
import type { Envelope } from './mail.ts';
import type { MergeUnderWay } from './merge.ts';
import type { Pane } from './pane.ts';
import type { Task } from './task.ts';

export interface Workspace {
  id: string;
  name: string;
  path: string;
  /** The arrangement of its panes in the web workspace, which alone reads it. */
  layout: unknown;
  /** For the panes of a plain host: its name. The path is then a folder of Paddock's, with no project in it. */
  plainHost?: string;
}

/** Something wrong with the host that the user should hear of, such as a full disk. It goes when it is fixed. */
export interface Problem {
  id: string;
  message: string;
}

/** A pane that can be reopened. */
export interface ClosedPane {
  id: string;
  name: string;
  workspace: string;
  cwd: string;
  /** The last agent that ran in it. */
  agent: string | null;
  closedAt: string;
}

/** What the server publishes and clients mirror. A new kind of record is one more line here. */
export interface Records {
  panes: Pane;
  workspaces: Workspace;
  problems: Problem;
  inbox: InboxItem;
  /** One record, `user`: the settings in force, but for `notify`. */
  settings: Config;
  prompts: QueuedPrompt;
  /** By the id of the workspace. */
  groups: Group;
  assistants: Assistant;
  /** One record, `hermes`, while assistants are switched on. */
  assistantService: AssistantService;
  /** The latest messages of each workspace. */
  mail: Envelope;
  /** One record, `index`, once history has been used. */
  history: IndexStatus;
  closed: ClosedPane;
  /** As they were when last looked at. */
  repositories: Repository;
  landings: MergeUnderWay;
  /** By `reviewKey`, for reviews whose comments have changed under this server: something that changes with them. */
  comments: { id: string; revision: string };
  /** By the id of the workspace, for notes that have changed under this server. */
  notes: { id: string; revision: number };
  tasks: Task;
  /** Other hosts, by name in lower case. */
  hosts: Host;
}

export type Collection = keyof Records;
export type State = { readonly [C in Collection]: Readonly<Record<string, Records[C]>> };
export type Change = { [C in Collection]: { collection: C; id: string; value: Records[C] | null } }[Collection];

export const EMPTY_STATE: State = {
  panes: {},
  workspaces: {},
  problems: {},
  inbox: {},
  settings: {},
  prompts: {},
  groups: {},
  assistants: {},
  assistantService: {},
  mail: {},
  history: {},
  closed: {},
  repositories: {},
  landings: {},
  comments: {},
  notes: {},
  tasks: {},
  hosts: {},
};

/** Records and collections that did not change keep their identity, so a view can skip them. */
export function applyChanges(state: State, changes: readonly Change[]): State {
  const touched: Partial<Record<Collection, Record<string, unknown>>> = {};
  for (const { collection, id, value } of changes) {
    touched[collection] ??= { ...state[collection] };
    if (value) touched[collection][id] = value;
    else delete touched[collection][id];
  }
  return { ...state, ...touched } as State;
}
