import { setTimeout as sleep } from 'node:timers/promises';
import type { Merger } from '../features/merging/merger.ts';
import type { Restoring } from '../features/trash/restoring.ts';
import type { createTaskServices } from './task-services.ts';

/** A slow hook of the user's, or a cluster that is out of reach, must not hold every call up for good. */
const LONGEST_WAIT_MS = 10_000;

/** The areas of the API that could otherwise show an operation half done. */
export const AFTER_RECOVERY = new Set(['checkouts', 'review', 'tasks', 'trash']);

interface Parts {
  merger: Merger;
  restoring: Restoring;
  tasks: ReturnType<typeof createTaskServices>;
}

/** Finishes or undoes what the last server had begun with the user's work. Call once its panes have been adopted. */
export function recover({ merger, restoring, tasks }: Parts): Promise<unknown> {
  const merging = tasks.records.all.filter(({ own }) => own.mergingInto !== null);
  const unsettled = tasks.records.all.filter(({ own }) => own.step === 'concluding' || own.step === 'removing');
  tasks.start();
  const settled = Promise.all(unsettled.map(({ id }) => tasks.locks.hold(id, async () => {})));
  const recoveries = [
    merger.recover().then(() => tasks.merges.recover(merging)),
    settled.then(() => restoring.recover()),
  ];
  return Promise.race([
    Promise.all(recoveries.map((recovery) => recovery.catch(console.error))),
    sleep(LONGEST_WAIT_MS),
  ]);
}
