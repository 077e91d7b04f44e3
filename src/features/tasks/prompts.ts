// What Paddock tells a task's agent. A command gets the same in its environment.

import type { Environment } from '../../platform/programs.ts';
import { uncommittedWork } from '../../protocol/task.ts';
import type { TaskRecord } from './record.ts';

export const CARRY_ON = 'Carry on with the task from where you were.';

/** Those that there are, as one text. */
export const paragraphs = (...texts: (string | false | null | undefined)[]): string | null =>
  texts.filter(Boolean).join('\n\n') || null;

/** In a new conversation all that it has been asked, and in its own only what is new. */
export function promptFor({ prompt, branch, checkout, attended, own }: TaskRecord, how: 'new' | 'resumed'): string {
  // A member of a group is started again for the user or its main agent to prompt.
  if (how === 'resumed') return own.next ?? (own.inGroup ? '' : CARRY_ON);
  const place = checkout === 'clone' ? 'a private clone' : 'a checkout of your own';
  const briefing = `You are in ${place}, on the branch ${branch}. Commit your work there when you are done, and do not push.`;
  return [prompt, prompt && !attended && briefing, own.next].filter(Boolean).join('\n\n');
}

export const commandVariables = ({ prompt, own }: TaskRecord): Environment => ({
  PADDOCK_PROMPT: prompt,
  PADDOCK_REPLY: own.next ?? '',
});

/** A clone has the project's branches as a remote's. */
export const branchAsSeenBy = ({ checkout }: TaskRecord, branch: string): string =>
  checkout === 'clone' ? `origin/${branch}` : branch;

const fileList = (files: string[]) => files.map((file) => `- ${JSON.stringify(file)}`).join('\n');

export const conflictPrompt = ({ into, files }: { into: string; files: string[] }): string =>
  [
    `Your commits conflict with the branch ${JSON.stringify(into)} in these files:`,
    fileList(files),
    'Rebase your branch onto it, resolve the conflicts so that both changes keep their intent, and check the result. Work only in this checkout, and leave that branch as it is.',
  ].join('\n\n');

export function checkPrompt({ summary, into }: { summary: string; into?: string | undefined }): string {
  const [what, first] = into
    ? [`once your commits are merged with the branch ${JSON.stringify(into)}`, 'Rebase your branch onto that one. ']
    : ['on your work', ''];
  return [
    `The project's check fails ${what}:`,
    summary.replace(/^/gm, '> '),
    `${first}Fix the cause, without weakening the check, and commit the fix.`,
  ].join('\n\n');
}

export function commitPrompt(task: TaskRecord): string {
  return [
    'You have left changes uncommitted, and only commits are merged:',
    fileList(uncommittedWork(task)),
    'Commit what belongs to the task, and remove what does not.',
  ].join('\n\n');
}

/** All that stands between it and its merge, or null. */
export function failurePrompt(task: TaskRecord): string | null {
  const { conflict, check, own } = task;
  const into = own.checked?.into && branchAsSeenBy(task, own.checked.into);
  return paragraphs(
    conflict && conflictPrompt({ ...conflict, into: branchAsSeenBy(task, conflict.into) }),
    check.state === 'failed' && own.checked && checkPrompt({ summary: own.checked.summary, into }),
    own.feedback,
  );
}
