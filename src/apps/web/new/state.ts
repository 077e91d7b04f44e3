import type { SandboxKind } from '../../../protocol/task.ts';
import { remembered } from '../app/store.ts';

/** A kind of sandbox queues a task. `attended` starts one in a worktree at once, and `folder` makes no task. */
export type Where = SandboxKind | 'attended' | 'folder';

export const isQueued = (where: Where | undefined): boolean => where !== 'folder' && where !== 'attended';

export const isSandbox = (where: Where | undefined): where is Exclude<SandboxKind, 'host'> =>
  where !== undefined && where !== 'host' && isQueued(where);

/** In the place of an agent's id, for a line of shell. */
export const COMMAND = '';

export interface Runner {
  agent: string;
  model: string;
}

/** What the New box last had, which it opens with. */
export const newChoices = remembered<{ runners: Runner[]; where: Where | null }>('paddock.new', {
  runners: [],
  where: null,
});

/** A file that is saved on a host. */
export interface Attachment {
  host: string | null;
  name: string;
  path: string;
}

export interface Prompt {
  key: string;
  /** Changes with the prompt. A request that is sent again under it starts nothing more. */
  version: string;
  text: string;
  attachments: Attachment[];
}

const newId = () => crypto.getRandomValues(new Uint32Array(4)).join('-');

export const emptyPrompt = (): Prompt => ({
  key: newId(),
  version: newId(),
  text: '',
  attachments: [],
});

export const emptyDraft = () => ({
  prompts: [emptyPrompt()],
  /** The keys of a workspace that was chosen in the box, and of the one that was in front then. */
  elsewhere: null as { chosen: string; front: string | undefined } | null,
  title: '',
  branch: '',
  base: '',
  command: '',
  directory: '',
});

export type NewDraft = ReturnType<typeof emptyDraft>;

/** What has been typed and not started. It outlasts Escape and a reload, and is the same in every window. */
export const newDraft = remembered('paddock.new-draft', emptyDraft(), { shared: true });

export function changePrompt(key: string, change: (prompt: Prompt) => Partial<Prompt>): void {
  const { prompts } = newDraft.getSnapshot();
  newDraft.update({
    prompts: prompts.map((each) => (each.key === key ? { ...each, ...change(each), version: newId() } : each)),
  });
}

/** One that has been edited since is another prompt, and stays. */
export function dropPrompt({ version }: Prompt): void {
  const prompts = newDraft.getSnapshot().prompts.filter((each) => each.version !== version);
  newDraft.update(prompts.length > 0 ? { prompts } : { ...emptyDraft(), directory: newDraft.getSnapshot().directory });
}
