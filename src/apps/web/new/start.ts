import type { Started } from '../../../protocol/contract/panes.ts';
import { hasCode } from '../../../protocol/errors.ts';
import type { Pane } from '../../../protocol/pane.ts';
import type { Workspace } from '../../../protocol/state.ts';
import { device } from '../app/device.ts';
import type { HostSession } from '../app/host-session.ts';
import { COMMAND, dropPrompt, isQueued, type NewDraft, type Prompt, type Runner, type Where } from './state.ts';

export interface NewWork {
  hostSession: HostSession;
  workspace: Workspace;
  where: Where;
  runners: Runner[];
  draft: NewDraft;
}

// A queued task's record holds the key of its request. For an agent that starts at once, only the server's memory does.
const LOST_WHILE_QUEUING = 'The connection was lost. It is safe to press Start again: a prompt is queued only once.';
const LOST_WHILE_STARTING =
  'The connection was lost. It is safe to press Start again, unless the server has restarted. If it has, first see whether the agent is running.';

const given = (text: string) => text.trim() || undefined;

/** With `@`, most agents load a file into the prompt. The others take it as a path to read. */
const mention = (path: string) => (/\s/.test(path) ? `@"${path}"` : `@${path}`);

function textOf({ text, attachments }: Prompt, host: string | null): string | undefined {
  const elsewhere = attachments.find((attachment) => attachment.host !== host);
  if (elsewhere) throw new Error(`${elsewhere.name} was attached on another host. Leave it out, and attach it again.`);
  return given([text.trim(), attachments.map(({ path }) => mention(path)).join(' ')].join('\n\n'));
}

/** Gives the panes that started at once. A queued task has none yet. */
async function startOne({ hostSession, workspace, where, runners, draft }: NewWork, written: Prompt): Promise<Pane[]> {
  const { api } = hostSession.client;
  const prompt = textOf(written, hostSession.host);
  const agents = runners.map(({ agent, model }) => ({ agent, model: given(model) }));
  const [first] = agents;
  const key = written.version;
  const [branch, base] = [given(draft.branch), given(draft.base)];
  if (where === 'folder' || where === 'attended') {
    if (where === 'attended' && agents.length > 1) {
      const { scheme } = device.getSnapshot();
      const fanOut = { checkout: workspace.path, branch, base, prompt: prompt ?? '', agents, scheme, key };
      const { panes, failures } = await api.checkouts.fanOut(fanOut);
      if (panes.length === 0) throw new Error(failures.join('\n'));
      if (failures.length > 0) hostSession.ui.update({ error: `Some did not start. ${failures.join(' ')}` });
      return panes;
    }
    const worktree = where === 'attended' ? { branch, base } : undefined;
    const remoteCwd = workspace.plainHost ? given(draft.directory) : undefined;
    const { notice, ...pane }: Started = await hostSession.startIn(workspace, {
      ...first,
      prompt,
      worktree,
      remoteCwd,
      key,
    });
    if (notice) hostSession.ui.update({ notice });
    return [pane];
  }
  const task = {
    path: workspace.path,
    sandbox: where,
    title: given(draft.title),
    prompt,
    attachments: written.attachments.map(({ path }) => path),
    branch,
    base,
    key,
  };
  if (agents.length > 1) await api.tasks.createAlternatives({ ...task, agents });
  else
    await api.tasks.create({ ...task, ...(first?.agent === COMMAND ? { args: ['sh', '-c', draft.command] } : first) });
  return [];
}

/** Each prompt leaves the draft as it starts, so after a failure only the others are left to try again. */
export async function startWork(work: NewWork): Promise<Pane[]> {
  const { prompts } = work.draft;
  const written = prompts.filter(({ text, attachments }) => text.trim() || attachments.length > 0);
  // Several prompts cannot share a title or a branch.
  const draft = prompts.length > 1 ? { ...work.draft, title: '', branch: '' } : work.draft;
  const panes: Pane[] = [];
  for (const prompt of written.length > 0 ? written : prompts.slice(0, 1)) {
    const started = await startOne({ ...work, draft }, prompt).catch((error) => {
      if (!hasCode(error, 'disconnected')) throw error;
      throw new Error(isQueued(work.where) ? LOST_WHILE_QUEUING : LOST_WHILE_STARTING);
    });
    panes.push(...started);
    dropPrompt(prompt);
  }
  for (const prompt of prompts) dropPrompt(prompt);
  return panes;
}
