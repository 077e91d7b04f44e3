import type { Worktree } from '../../git/worktrees.ts';
import type { Caller } from '../../panes/control.ts';
import type { Pane } from '../../panes/pane.ts';
import type { Panes } from '../../panes/panes.ts';
import { isWithin } from '../../platform/paths.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { History } from '../history/history.ts';
import type { Resumer } from '../history/resume.ts';
import type { Prompts } from '../prompts/prompts.ts';
import type { Located } from './repositories.ts';

export interface AuthorsParts {
  panes: Panes;
  prompts: Prompts;
  history: History;
  resumer: Resumer;
}

/** Whether a directory is in that checkout, and not in another that lies inside it. */
const isIn = (path: string, all: Worktree[], directory: string) =>
  isWithin(path, directory) && !all.some((other) => other.path.length > path.length && isWithin(other.path, directory));

/** The panes that were started in a checkout, or whose agent was. */
export const panesIn = (panes: Panes, path: string, all: Worktree[]): Pane[] =>
  panes.all.filter(
    ({ record: { cwd, trail, sandbox } }) =>
      !sandbox && isIn(path, all, trail.agent?.state === 'running' ? trail.agent.cwd : cwd),
  );

async function authorOf(
  { panes, history, resumer }: AuthorsParts,
  { checkout: { path }, all }: Located,
): Promise<Pane> {
  const [running, ...others] = panesIn(panes, path, all).filter((pane) => pane.currentInfo().agent !== null);
  if (running && others.length === 0) return running;
  if (running) {
    const names = [running, ...others].map(({ record }) => record.name).join(', ');
    throw new PaddockError('invalid', `Several agents work in that checkout: ${names}. Name the pane.`);
  }
  const { conversations } = await history.list({ path, wait: 'listed' });
  const last = conversations.find(({ cwd, copyOnly }) => cwd && !copyOnly && isIn(path, all, cwd));
  const resumed =
    last && (await resumer.resume({ conversation: last.id, fork: false, recreate: false, scheme: 'dark' }));
  if (!resumed?.pane)
    throw new PaddockError('refused', `No agent works in ${path}, and none has a conversation there. Start one first.`);
  return panes.find(resumed.pane.id);
}

/** Queues a prompt for the agent that works in a checkout, resuming the last one there if none does. It gives a ticket if that waits. */
export async function tellAuthor(
  parts: AuthorsParts,
  located: Located,
  { text, pane: named, caller }: { text: string; pane: string | undefined; caller: Caller & { signal: AbortSignal } },
): Promise<{ pane: Pane; ticket: string | null }> {
  const pane = named ? parts.panes.find(named) : await authorOf(parts, located);
  const request = {
    pane: pane.id,
    bytes: Buffer.from(text),
    queue: true,
    afterReset: false,
    force: false,
    take: false,
  };
  const { ticket, queued } = await parts.prompts.submit(caller, request, caller.signal);
  return { pane, ticket: queued ? ticket : null };
}
