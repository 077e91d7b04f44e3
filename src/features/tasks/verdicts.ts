// The part of `life.ts` that decides how a task goes on after a turn, a check or a merge: back to its agent, into the merge
// queue, or to the user.

import { describeBrokenBase } from '../../protocol/merge.ts';
import { checkOf, completed } from './actions.ts';
import type { Change, EventOf } from './events.ts';
import { both, withChange } from './events.ts';
import { commitPrompt, failurePrompt, paragraphs } from './prompts.ts';
import type { FileVersion, TaskRecord } from './record.ts';
import { hasVersion, hasWork, isOnItsOwn, leftUncommitted } from './record.ts';

/** A quota with no known reset is tried again for about six hours, which outlasts the usual window of five. */
const MOST_QUOTA_TRIES = 24;

const mayHandBack = (task: TaskRecord) =>
  isOnItsOwn(task) && !task.own.userIsThere && task.own.handedBack < task.own.attempts;

const requeued = ({ own }: TaskRecord, text: string | null): Change => ({
  status: 'queued',
  own: { next: paragraphs(own.next, text), failure: null, gaveUp: false },
  effects: ['dispatch'],
});

const handedBack = (task: TaskRecord): Change =>
  both(requeued(task, failurePrompt(completed(task))), { own: { handedBack: task.own.handedBack + 1 } });

const forUser = (status: 'review' | 'failed'): Change => ({ status, alerts: true, effects: ['dispatch'] });

const givenUp = (failure: string): Change => both(forUser('failed'), { own: { failure, gaveUp: true } });

/** `alerts` is for a check that nobody waits for. */
export function checkRequest({ head, own }: TaskRecord, { alerts = false, isRepeat = false } = {}): Change {
  const before = own.fingerprint;
  return before ? { own: { checking: { pane: null, head, before, alerts, isRepeat } } } : {};
}

/** For a task whose check has passed. */
function passed(task: TaskRecord): Change {
  const { own } = task;
  const merges = own.mergesByItself && task.commits > 0 && !task.merged && !task.conflict && !leftUncommitted(task);
  return { ...forUser('review'), alerts: !merges, own: { failure: null, gaveUp: false, wantsMerge: merges } };
}

function afterFailedCheck(task: TaskRecord): Change {
  const { handedBack: tries, userIsThere } = task.own;
  if (mayHandBack(task)) return handedBack(task);
  if (userIsThere) return forUser('review');
  return givenUp(
    tries === 0
      ? 'Its check failed.'
      : `Its check still fails, after ${tries} ${tries === 1 ? 'try' : 'tries'} to fix it.`,
  );
}

/** For a turn that ran out of quota, if its task is to wait for that. */
export function quotaAfter(task: TaskRecord, { retryAt, userIsThere }: EventOf<'ended'>): TaskRecord['own']['quota'] {
  const tries = (task.own.quota?.tries ?? 0) + 1;
  return retryAt && isOnItsOwn(task) && !userIsThere && tries <= MOST_QUOTA_TRIES ? { retryAt, tries } : null;
}

/** For a task that the user or a main agent leads. Its agent tells them itself that its turn is over. */
function afterLedTurn(task: TaskRecord): Change {
  const { attended, agent, merged, uncommitted, own } = task;
  const { state } = checkOf(task);
  const alerts = !attended && (agent === null || own.failure !== null);
  if (own.failure || own.saveError) return { status: 'failed', alerts, effects: ['dispatch'] };
  // An attended task's agent stays after a merge, and may be asked something that changes nothing.
  if (attended && merged && !uncommitted) return { status: 'done' };
  const needsCheck = own.projectCheck === 'trusted' && hasWork(task) && state !== 'passed' && state !== 'failed';
  const isUnderWay = own.checking?.before.tree === own.fingerprint?.tree;
  const check = needsCheck && !isUnderWay ? checkRequest(task, { alerts: true }) : {};
  return both({ status: 'review', alerts, effects: ['dispatch'] }, check);
}

/** `task` has been saved since its turn ended. */
export function afterTurn(task: TaskRecord): Change {
  if (!isOnItsOwn(task)) return afterLedTurn(task);
  const { conflict, own } = task;
  const { state } = checkOf(task);
  if (own.quota && !own.saveError) return both({ effects: ['stop'] }, requeued(task, null));
  if (own.failure || own.saveError) return forUser('failed');
  if (leftUncommitted(task) && own.reminder === 'unsent' && own.attempts > 0 && !own.userIsThere)
    return both(requeued(task, commitPrompt(completed(task))), { own: { reminder: 'sent' } });
  if (conflict) return givenUp(`It still conflicts with ${conflict.into}, and its last turn made no commit.`);
  if (state === 'failed') return givenUp('Its check still fails, and its last turn changed nothing.');
  if (!hasWork(task)) return forUser('review');
  if (own.projectCheck !== 'trusted') return both(forUser('review'), { own: { checked: null } });
  return state === 'passed' ? passed(task) : both(checkRequest(task), { own: { awaitsCheck: true } });
}

/**
 * After a set-up or a check that found the files as `before`. What it has changed is its own, unless that held work already.
 * Where the user may have been at work, only a file that was a byproduct stays one.
 */
export function byproductsAfter(
  { own }: TaskRecord,
  before: FileVersion[],
  { wasAlone }: { wasAlone: boolean },
): FileVersion[] {
  return (own.fingerprint?.loose ?? []).filter((file) => {
    const earlier = before.find(([path]) => path === file[0]);
    return earlier ? hasVersion(own.byproducts, earlier) : wasAlone;
  });
}

/** `task` has been saved since its check ended. */
export function afterCheck(task: TaskRecord, { pane, outcome, userIsThere }: EventOf<'checked'>): Change {
  const { status, own } = task;
  const { checking, fingerprint: now, awaitsCheck } = own;
  if (checking?.pane !== pane || !now) return {};
  const { head, before, alerts, isRepeat } = checking;
  // With nobody at work there, new files are the check's own, such as a report.
  const isAtWork = status === 'running' && !awaitsCheck;
  // One that has changed tracked files twice in a row does so each time.
  const rewrites = isRepeat && !task.attended && task.head === head;
  const stands = isAtWork ? now.tree === before.tree : now.edits === before.edits || rewrites;
  const byproducts = isAtWork
    ? own.byproducts
    : byproductsAfter(task, before.loose, { wasAlone: awaitsCheck && !userIsThere });
  // A check that formats the code changes it the first time.
  if (outcome && !stands && !isAtWork && !isRepeat)
    return both({ own: { byproducts } }, checkRequest(task, { alerts, isRepeat: true }));

  const checked = outcome ? { ...outcome, pane, tree: stands ? now.tree : before.tree } : own.checked;
  const change = { own: { checking: null, awaitsCheck: false, checked, byproducts, userIsThere } };
  const after = withChange(task, change);
  const state = outcome ? checkOf(after).state : 'none';
  if (awaitsCheck && own.saveError) return both(change, forUser('failed'));
  if (state === 'passed' && (awaitsCheck || (own.gaveUp && !task.conflict))) return both(change, passed(after));
  if (!awaitsCheck) return { ...change, alerts: alerts && state === 'failed' };
  return both(change, state === 'failed' ? afterFailedCheck(after) : forUser('review'));
}

function withCause({ status, own }: TaskRecord, cause: NonNullable<EventOf<'not-merged'>['cause']>): Change {
  if (cause.outcome === 'refused') return { own: { mergeError: cause.message } };
  const { into } = cause;
  if (cause.outcome === 'conflict') return { conflict: { into, files: cause.files } };
  const { output: summary, pane, baseFails } = cause;
  if (baseFails) return { own: { mergeError: `${describeBrokenBase(into)}\n${summary}` } };
  // One that is done was on its way to a second branch. As its own job, the pane would be closed at once.
  const tree = status !== 'done' && own.fingerprint?.tree;
  return tree ? { own: { checked: { tree, passed: false, summary, pane, into }, jobs: [...own.jobs, pane] } } : {};
}

export function afterRefusedMerge(
  task: TaskRecord,
  { cause, handsBack, alerts = false }: EventOf<'not-merged'>,
): Change {
  const { status, own } = task;
  if (own.mergingInto === null && !own.wantsMerge) return {};
  // Each merge that the user asks for is a fresh start.
  const tries = own.wantsMerge ? own.handedBack : 0;
  const left = { alerts, own: { mergingInto: null, wantsMerge: false, handedBack: tries, userIsThere: false } };
  const change = both(left, cause ? withCause(task, cause) : {});
  const after = withChange(task, change);
  const goesBack = handsBack && cause && !after.own.mergeError && status !== 'running' && mayHandBack(after);
  return goesBack ? { ...both(change, handedBack(after)), alerts: false } : change;
}
