// What the project's repository keeps of a task, besides its branch.

import type { Git } from '../../git/git.ts';
import { subjectsIn } from '../merging/plan.ts';
import type { TaskRecord } from './record.ts';

export const refsOf = ({ id }: TaskRecord) => `refs/paddock/tasks/${id}`;

const branchesOf = (task: TaskRecord) => `--glob=${refsOf(task)}/heads/*`;

export const keepRewritten = (git: Git, task: TaskRecord, commit: string) =>
  git.look(['update-ref', `${refsOf(task)}/rewritten/${commit.slice(0, 8)}`, commit]);

/** `fetch` makes the copies of the clone's branches match it. Whatever commits that drops get a ref of their own. */
export async function keepingDropped(git: Git, task: TaskRecord, fetch: () => Promise<void>): Promise<void> {
  const tips = (await git.text(['rev-parse', branchesOf(task)])).split('\n').filter(Boolean);
  try {
    await fetch();
  } finally {
    const dropped = tips.length > 0 ? await git.text(['rev-list', ...tips, '--not', branchesOf(task), '--']) : '';
    for (const tip of tips.filter((commit) => dropped.includes(commit))) await keepRewritten(git, task, tip);
  }
}

/** Names what it committed on another branch, or on none, which no merge of the task takes. */
export async function describeOtherCommits(git: Git, task: TaskRecord): Promise<string | null> {
  const checkedOut = await git.commit(`${refsOf(task)}/files^`);
  if (!checkedOut) return null;
  const commits = await subjectsIn(git, [
    checkedOut,
    branchesOf(task),
    '--not',
    task.own.start,
    '--branches',
    '--remotes',
  ]);
  return commits ? `It has commits outside its branch, which are kept under ${refsOf(task)}: ${commits}.` : null;
}
