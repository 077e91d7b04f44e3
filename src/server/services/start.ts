// The order in which a server takes up what the last one left.

import { setTimeout as sleep } from 'node:timers/promises';
import { canRestore } from '../../launch/trail.ts';
import { deleteFolder } from '../../platform/delete.ts';
import type { Services } from './index.ts';

/** A slow hook of the user's, or a cluster that is out of reach, must not hold every call up for good. */
const LONGEST_WAIT_MS = 10_000;

/** Finishes or undoes what was under way with the user's work. */
function recoverWork({ git, tasks, merging }: Services): Promise<unknown> {
  const unsettled = tasks.records.all.filter(({ own }) => own.step === 'concluding' || own.step === 'removing');
  const recoverCheckouts = async () => {
    await Promise.all(unsettled.map(({ id }) => tasks.lives.locked(id, async () => {})));
    await git.restoring.recover();
    await tasks.worktreeTasks.adoptOwn();
  };
  // A merge may end in a removal, and one of those may have been cut short.
  const recoverMerges = async () => {
    await merging.requests.recover();
    await merging.queue.recover();
  };
  return recoverCheckouts().catch(console.error).then(recoverMerges).catch(console.error);
}

/**
 * It has done all but recover work when it returns, and what it gives resolves after that. `abandoned` are the temporary
 * folders of earlier servers.
 */
export function startServices(services: Services, abandoned: string[]): Promise<unknown> {
  const { panes, workspaces, git, tasks, groups, assistants } = services;
  // Everything below looks at panes.
  panes.adopt((path) => workspaces.open(path).id, canRestore);
  git.comments.start();
  groups.mailbox.start();
  groups.records.start();
  groups.budgets.start();
  groups.moves.start();
  assistants.start();
  services.notifyAlerts.start();
  void tasks.sandboxPanes.sweep();
  tasks.waits.start();
  // It takes the lock of each task that was in the middle of a step, before the others can.
  tasks.dispatcher.start();
  tasks.progress.start();
  tasks.terminals.start();
  tasks.pullRequests.start();
  tasks.setups.start();
  tasks.checks.start();
  tasks.jobs.start();
  tasks.items.start();
  tasks.costs.start();
  git.spares.start();
  const recovered = recoverWork(services);
  // Until then, a git that has outlived its server may be using one.
  void recovered.then(() => Promise.all(abandoned.map(deleteFolder)));
  return Promise.race([recovered, sleep(LONGEST_WAIT_MS)]);
}

/** For a server that is stopping for good: nothing starts from now on, and every pane ends. */
export async function stopServices({
  panes,
  git,
  tasks,
  merging,
  assistants,
  hosts,
  webPorts,
}: Services): Promise<void> {
  merging.queue.halt();
  git.spares.halt();
  tasks.jobs.halt();
  tasks.pullRequests.halt();
  tasks.terminals.halt();
  tasks.progress.halt();
  tasks.dispatcher.halt();
  await assistants.halt();
  while (panes.all.length > 0) await panes.stop(panes.all);
  await tasks.sandboxPanes.sweep();
  await hosts.stop();
  webPorts.forgetOpen();
}
