import * as z from 'zod';
import type { MergeResult } from '../merge.ts';
import type { Task } from '../task.ts';
import { AGENTS, ANYONE } from './access.ts';
import { mergeOptions } from './checkouts.ts';
import { absolutePath, procedure, requestKey } from './common.ts';

const request = {
  /** In the order in which they are to be merged. */
  work: z
    .array(
      z.object({
        checkout: absolutePath,
        task: z.string().optional(),
        commitsChanges: z.boolean().default(false),
        /** In place of the request's, for this one. */
        commit: mergeOptions.commit,
      }),
    )
    .min(1)
    .max(500, 'At most 500 merges can be queued at once.'),
  ...mergeOptions,
  /** Whether a conflict or a failed check goes back to the agent. By default it does for a queued task. */
  handOver: z.boolean().optional(),
  /** Moves each task that is then done to the trash, with its branch. */
  remove: z.boolean().default(false),
  /** False says that nobody will call `wait`, so a failure goes to the inbox. */
  waits: z.boolean().default(true),
  key: requestKey,
};
export type MergeRequest = z.output<z.ZodObject<typeof request>>;

export const merges = {
  /** The tasks of a workspace that can be merged as they are, oldest first, and why others in review cannot. */
  ready: procedure<{ ready: Task[]; others: { task: Task; why: string }[] }>(ANYONE)({ path: absolutePath }),
  /** Puts work in the merge queue, which outlasts this server. `refusal` says why one is not there. */
  add: procedure<{ id: string; refusal: string | null }[]>({
    ...AGENTS,
    forUser: ({ remove }) => !!remove && 'remove a task',
  })(request),
  /** It can be asked again, also once the merge has ended. It fails as that merge did. */
  wait: procedure<MergeResult>(ANYONE)({ id: z.string() }),
  cancel: procedure(AGENTS)({ ids: z.array(z.string()) }),
};
