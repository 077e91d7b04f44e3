// What can be done to work from its diff, besides commenting and merging.

import { PaddockError } from '../../../protocol/errors.ts';
import type { Task } from '../../../protocol/task.ts';
import { printableLines } from '../../../protocol/text.ts';
import { fix } from '../commands/tasks.ts';
import type { OverlayHost } from '../overlays/overlay.ts';
import { Picker } from '../overlays/picker.ts';
import { confirm, Question } from '../overlays/question.ts';
import type { Reviewed, Work } from './reviewed.ts';

export function showCheck(host: OverlayHost, task: Task): void {
  const { state, summary } = task.check;
  const text =
    state === 'none'
      ? 'It has not been checked.'
      : printableLines(summary ?? '').trimEnd() || 'It has printed nothing.';
  const sends = task.actions.includes('fix')
    ? [{ key: 'f', does: 'send it to the agent', act: () => fix(host, task) }]
    : [];
  host.push(
    new Question(host, {
      title: `Check: ${state}`,
      text,
      startsAtEnd: true,
      replies: [...sends, { key: 'o', does: 'go back' }],
    }),
  );
}

/** What a reviewer has said that belongs to no line. */
export const remarksOn = (host: OverlayHost, { id }: Task): string => host.memory.kept(`remarks ${id}`);

export function showRemarks(host: OverlayHost, task: Task): void {
  const text = remarksOn(host, task) || 'No agent has made any.';
  host.push(new Question(host, { title: 'Remarks', text, replies: [{ key: 'a', does: 'go back' }] }));
}

export function askAnotherAgent(host: OverlayHost, task: Task, reviewed: Reviewed): void {
  const { api } = host;
  const ask = async (agent: string) => {
    host.tell(`${agent} is reading the diff…`);
    const { comments, remarks } = await api.tasks.reviewBy({ task: task.id, agent });
    host.memory.keep(`remarks ${task.id}`, remarks ?? '');
    await reviewed.loadComments();
    const made = `${comments.length} ${comments.length === 1 ? 'comment' : 'comments'}`;
    host.tell(`${agent} made ${made} on ${task.title}.${remarks ? ' In its diff, a shows other remarks.' : ''}`);
  };
  const choices = api.groups
    .choices({ path: task.project })
    .then(({ agents }) => agents.map(({ id, name }) => ({ label: name, start: () => ask(id) })));
  host.push(new Picker(host, 'Who should read it?', choices));
}

export function offerPullRequest(host: OverlayHost, { name, subject, task }: Work, reviewed: Reviewed): void {
  const { api } = host;
  confirm(host, 'Open a pull request?', `This pushes the commits of ${name}.`, 'push, and open it', async () => {
    host.tell('Pushing…');
    if (await reviewed.hasChanged())
      throw new PaddockError(
        'stale',
        'It has changed since you opened it, so nothing was pushed. R shows it as it is now.',
      );
    const { url, notice } = await (task ? api.tasks.openPullRequest({ task }) : api.checkouts.openPullRequest(subject));
    host.tell(`${url} ${notice ?? ''}`);
  });
}

export async function sendComments(host: OverlayHost, { subject }: Work, reviewed: Reviewed): Promise<void> {
  const { length } = reviewed.comments;
  if (length === 0) return host.tell('There are no comments to send.');
  await host.api.review.sendComments(subject);
  await reviewed.loadComments();
  host.tell(`Sent ${length} ${length === 1 ? 'comment' : 'comments'}.`);
}
