import { completed } from './actions.ts';
import type { TaskRecord } from './record.ts';

/** How a task starts out, in what 0.1.0 did not store. Nothing is handed back to one of those. */
export const UNTRIED = {
  fields: {
    approvals: true,
    after: [],
    alternatives: [],
    setup: { state: 'none', pane: null, summary: null, notCopied: [], refused: [] },
    diff: { files: 0, added: 0, removed: 0 },
    conflict: null,
    pullRequest: null,
    devServer: null,
    costUsd: null,
    estimatedCostUsd: null,
  },
  own: {
    attempts: 0,
    mergesByItself: false,
    skipsApprovals: false,
    batch: null,
    step: null,
    mergingInto: null,
    failure: null,
    saveError: null,
    ignoredFolders: [],
    fingerprint: null,
    projectCheck: 'none',
    userIsThere: false,
    checking: null,
    checked: null,
    awaitsCheck: false,
    handedBack: 0,
    reminder: 'unsent',
    gaveUp: false,
    byproducts: [],
    jobs: [],
    awaits: [],
    quota: null,
    hurried: false,
    wantsMerge: false,
    mergeError: null,
    feedback: null,
    news: null,
    isBlocked: false,
    waited: { ms: 0, since: null },
  },
} satisfies { fields: Partial<TaskRecord>; own: Partial<TaskRecord['own']> };

type Given = Pick<
  TaskRecord,
  'id' | 'title' | 'project' | 'branch' | 'base' | 'head' | 'sandbox' | 'files' | 'attended'
> &
  Partial<Pick<TaskRecord, 'prompt' | 'agent' | 'command' | 'approvals' | 'after'>> & {
    own: Pick<TaskRecord['own'], 'main' | 'inside'> & Partial<TaskRecord['own']>;
  };

/** An attended task waits for no place, so it is in review until something runs in it. */
export function newRecord({ own, ...given }: Given): TaskRecord {
  const now = new Date().toISOString();
  return completed({
    prompt: '',
    agent: null,
    command: [],
    ...UNTRIED.fields,
    ...given,
    checkout: given.sandbox === 'host' ? 'worktree' : 'clone',
    status: given.attended ? 'review' : 'queued',
    pane: null,
    takenOverIn: null,
    message: null,
    commits: 0,
    unsaved: false,
    merged: null,
    uncommitted: null,
    enforced: null,
    refused: [],
    createdAt: now,
    statusSince: now,
    own: {
      ...UNTRIED.own,
      flags: [],
      model: undefined,
      start: given.head,
      saved: given.head,
      conversation: null,
      endpoints: [],
      next: null,
      unsent: null,
      earlier: [],
      turn: 0,
      hold: null,
      ...own,
    },
  });
}
