// The one place where a task moves through its life, with `verdicts.ts`. It is pure: the same record and event give the same next record,
// and the same things to do. Whatever is to be done is also in the record, so that `recovered` can ask for it again.

import type { Task } from '../../protocol/task.ts';
import { completed, whyNot } from './actions.ts';
import type { Change, Effect, EventOf, TaskEvent } from './events.ts';
import { both, withChange } from './events.ts';
import { failurePrompt, paragraphs } from './prompts.ts';
import type { TaskRecord } from './record.ts';
import { leftUncommitted } from './record.ts';
import { afterCheck, afterRefusedMerge, afterTurn, byproductsAfter, checkRequest, quotaAfter } from './verdicts.ts';

export type Transition = { task: TaskRecord; effects: Effect[] } | { refusal: string };

const STOP_AND_SAVE: Effect[] = ['stop', 'dispatch', 'save'];

/** For when its agent goes back to work, or is stopped. */
const NO_CHECK = { checking: null, awaitsCheck: false };

const withPane = (panes: string[], pane: string | null) => (pane && !panes.includes(pane) ? [...panes, pane] : panes);

/** An agent stays in its pane after its turn, and it or a job of its can commit at any time. */
const mayStillCommit = ({ agent, pane }: TaskRecord) => agent !== null && pane !== null;

const isUnfinished = ({ status }: TaskRecord) => status === 'queued' || status === 'running' || status === 'held';

function refusalOf(task: TaskRecord, event: TaskEvent): string | null {
  // What is said to an agent that runs goes through its pane, and is no step of the task's life.
  if (event.type === 'replied')
    return whyNot({ ...task, attended: task.attended && task.status !== 'running' }, event.text ? 'reply' : 'retry');
  if (event.type === 'dispatched') return task.status === 'queued' ? null : whyNot(task, 'retry');
  if (event.type === 'cancelled') return whyNot(task, 'cancel');
  if (event.type === 'taken-over') return whyNot(task, 'take-over');
  if (event.type === 'check-wanted') return whyNot(task, 'check');
  if (event.type === 'closing') return whyNot(task, 'close');
  if (event.type === 'merging') return whyNot(task, 'merge');
  return event.type === 'removing' ? whyNot(task, 'remove', event) : null;
}

/** Once a save has been tried, a task that waited for that gets its status. */
function afterSave(before: TaskRecord, change: Change & Pick<Task, 'unsaved'>, gained: boolean): Change {
  const { status, own } = before;
  const { step, hold, failure, saveError, saved } = { ...own, ...change.own };
  const settled = failure || saveError ? 'failed' : 'review';
  const next = { ...change, own: { ...change.own, step: step === 'removing' ? step : null } };
  if (hold) return { ...change, own: { ...change.own, hold: { ...hold, from: hold.from ?? saved } } };
  if (step === 'ending') return both(next, afterTurn(withChange(before, next)));
  if (status === 'queued' || status === 'running')
    return { ...change, unsaved: change.unsaved || (status === 'running' && !own.awaitsCheck) };
  const isDone = (status === 'done' || step === 'concluding') && !gained && !saveError;
  return { ...next, status: isDone ? 'done' : settled, alerts: step === 'concluding' && own.mergesByItself };
}

function withSave(task: TaskRecord, { saved }: EventOf<'saved'>): Change {
  if (!saved) return afterSave(task, { unsaved: false, own: { saveError: null } }, false);
  const { head, uncommitted, agreed, fingerprint, ignoredFolders } = saved;
  const { files = task.files, branch = task.branch, base = task.base } = saved;
  const title = task.title === task.branch ? branch : task.title;
  const gained = head !== task.head;
  // Once they are merged, git no longer tells its commits from the base's.
  const commits = gained || task.commits === 0 ? saved.commits : task.commits;
  const merged = gained ? null : task.merged;
  const diff = !gained && task.commits > 0 && saved.commits === 0 ? task.diff : saved.diff;
  const conflict = gained ? null : task.conflict;
  const fork = saved.commits > 0 ? saved.from : task.own.fork;
  const own = { saved: agreed, fork, fingerprint, ignoredFolders, saveError: null };
  return afterSave(
    task,
    { title, files, branch, base, head, commits, uncommitted, diff, merged, conflict, unsaved: false, own },
    gained,
  );
}

function withFailedSave(task: TaskRecord, { error, leftCommits }: EventOf<'save-failed'>): Change {
  // If nothing has run since the last save, that one still stands.
  const unsaved = task.unsaved || leftCommits || mayStillCommit(task) || task.checkout === 'worktree';
  return afterSave(task, { unsaved, own: { saveError: unsaved ? error : null } }, false);
}

function withComparison(task: TaskRecord, { head, merged, commits }: EventOf<'compared'>): Change {
  const { status, own } = task;
  if (head !== task.head || own.step || own.mergingInto || isUnfinished(task)) return {};
  if (status === 'failed')
    return merged && !own.saveError && !leftUncommitted(task)
      ? { merged, status: 'done', conflict: null, own: { failure: null, gaveUp: false } }
      : {};
  // The base here may not have been pulled yet.
  if (task.merged && task.pullRequest?.state === 'merged') return leftUncommitted(task) ? {} : { status: 'done' };
  if (!merged) return { status: 'review', merged, commits };
  return { merged, status: leftUncommitted(task) && status === 'review' ? status : 'done' };
}

function withJoining(task: TaskRecord, { type: _, isBusy, ...fields }: EventOf<'joined'>): Change {
  const { status, attended, own } = task;
  if (!attended || own.step || status === 'queued' || status === 'held') return {};
  // A failure was that of the program before.
  const settled = status === 'failed' && !own.saveError ? 'review' : status;
  return {
    ...fields,
    status: isBusy ? 'running' : settled,
    own: { failure: null, failedToStart: false, awaitsTurn: isBusy },
  };
}

function concluded({ status, attended }: TaskRecord, merged: Task['merged']): Change {
  // Its agent has been prompted meanwhile, and that turn goes on.
  if (status === 'running' || status === 'queued' || status === 'held') return { merged };
  const own = { ...NO_CHECK, failure: null, gaveUp: false, feedback: null };
  if (attended) return { merged, conflict: null, status: 'done', own };
  return { merged, conflict: null, devServer: null, own: { ...own, step: 'concluding' }, effects: STOP_AND_SAVE };
}

function withMerge(task: TaskRecord, { merged, wasChecked }: EventOf<'merged'>): Change {
  const { mergingInto, fingerprint } = task.own;
  if (mergingInto === null) return {};
  const summary = `It passed once merged with ${mergingInto}.`;
  const checked =
    wasChecked && fingerprint ? { tree: fingerprint.tree, passed: true, summary, pane: null } : task.own.checked;
  return both({ own: { mergingInto: null, wantsMerge: false, checked } }, concluded(task, merged));
}

function withPullRequest(
  task: TaskRecord,
  { pullRequest, feedback, merged, followed = task.own.followed }: EventOf<'pull-request'>,
): Change {
  const { own } = task;
  if (merged && !task.merged && !own.step && !own.mergingInto) return { ...concluded(task, merged), pullRequest };
  const isOpen = pullRequest.state === 'open' || pullRequest.state === 'draft';
  return {
    pullRequest,
    alerts: isOpen && !!feedback,
    own: { followed, feedback: isOpen ? paragraphs(own.feedback, feedback) : null },
  };
}

function withEnding(task: TaskRecord, event: EventOf<'ended'>): Change {
  const { status, agent, own } = task;
  if (status !== 'running' || own.step || own.awaitsCheck) return {};
  const { failure, message = task.message, turn = own.turn, projectCheck = 'none', userIsThere = false } = event;
  const quota = quotaAfter(task, event);
  const change = {
    message,
    own: { step: 'ending', failure, turn, awaitsTurn: false, isBlocked: false, projectCheck, userIsThere, quota },
    effects: ['save'],
  } satisfies Change;
  if (own.reminder !== 'sent' || quota) return change;
  // Its work had ended well, and a command may know nothing of replies. What it said of that work still stands.
  const forgiven = agent === null && { failure: null, next: null };
  return both(change, { message: task.message, own: { reminder: 'answered', ...forgiven } });
}

function withSetUp(task: TaskRecord, { pane, outcome, before }: EventOf<'set-up'>): Change {
  const { setup } = task;
  if (setup.pane !== pane) return {};
  const wasAlone = task.own.step === 'starting' && !task.attended;
  const isAtWork = !wasAlone && (task.status === 'running' || task.status === 'held');
  const byproducts = isAtWork ? task.own.byproducts : byproductsAfter(task, before, { wasAlone });
  const own = { byproducts, ...(outcome?.passed && { lacksSetUp: false }) };
  if (outcome?.passed === false) return { setup: { ...setup, state: 'failed', summary: outcome.summary }, own };
  return { setup: { ...setup, state: outcome ? 'passed' : 'none', pane: null }, own };
}

function withJob({ setup, own }: TaskRecord, { role, pane }: EventOf<'job-started'>): Change {
  const jobs = withPane(own.jobs, pane);
  if (role === 'check') return { own: { jobs, checking: own.checking && { ...own.checking, pane } } };
  return { setup: { ...setup, state: 'running', pane, summary: null, refused: [] }, own: { jobs } };
}

const withoutSetUp = ({ setup }: TaskRecord) =>
  setup.state === 'running' ? { ...setup, state: 'none' as const, pane: null } : setup;

function withRemoval(task: TaskRecord): Change {
  // A worktree's panes are stopped only once nothing is in the way of removing it.
  if (task.checkout === 'worktree' && task.status !== 'queued') return { own: { step: 'removing' } };
  const { status, own } = asStopped(task);
  return {
    status,
    takenOverIn: null,
    devServer: null,
    own: { ...own, step: 'removing', earlier: withPane(own.earlier, task.takenOverIn) },
    effects: STOP_AND_SAVE,
  };
}

/** As it is once all that ran in it has been stopped for its removal. */
export function asStopped(task: TaskRecord): TaskRecord {
  const { attended, own } = task;
  const failure = isUnfinished(task) && !attended ? 'It was stopped, to be removed.' : own.failure;
  const status = isUnfinished(task) ? (failure ? 'failed' : 'review') : task.status;
  return completed({
    ...task,
    status,
    pane: null,
    takenOverIn: null,
    devServer: null,
    // The trash leaves out what a set-up builds.
    setup: { ...task.setup, state: 'none', pane: null },
    own: { ...own, ...NO_CHECK, failure, step: null, hold: null, wantsMerge: false },
  });
}

function withRecovery({ own, status, checkout }: TaskRecord, { hasStarted }: EventOf<'recovered'>): Change {
  if (own.step === 'starting') return { status: hasStarted ? status : 'queued', own: { step: null } };
  if (own.step === 'ending') return { effects: ['save'] };
  if (own.step === 'cancelling' || own.step === 'concluding') return { effects: STOP_AND_SAVE };
  // If its folder had begun to move, the trash finishes that.
  if (own.step === 'removing') return { own: { step: null }, effects: checkout === 'clone' ? STOP_AND_SAVE : [] };
  if (!own.hold || own.hold.opened) return {};
  const hold = { ...own.hold, opened: hasStarted };
  return { ...(hasStarted ? { unsaved: true } : { takenOverIn: null }), own: { hold }, effects: ['stop'] };
}

function changeFor(task: TaskRecord, event: TaskEvent): Change {
  const { status, own } = task;
  const afresh = { failure: null, failedToStart: false, saveError: null, gaveUp: false, wantsMerge: false };
  switch (event.type) {
    case 'replied': {
      // What failed may pass this time, with the same files.
      const checked = own.checked?.passed ? own.checked : null;
      const conflict = task.conflict && failurePrompt(task);
      const next = paragraphs(own.next, event.text ?? conflict);
      return {
        status: 'queued',
        own: { ...afresh, ...NO_CHECK, next, checked, handedBack: 0, quota: null },
        effects: ['dispatch'],
      };
    }
    case 'hurried':
      return status === 'queued' ? { own: { hurried: true, awaits: [] }, effects: ['dispatch'] } : {};
    case 'awaiting':
      if (!event.lost || status !== 'queued') return { own: { awaits: event.awaits } };
      return {
        status: 'failed',
        alerts: true,
        own: { awaits: event.awaits, failure: event.lost, failedToStart: true },
      };
    case 'rebased':
      // A clone that is there takes up what its branch has gained over `saved`.
      return { head: event.commit, own: { start: event.commit, saved: event.hasFiles ? own.saved : event.commit } };
    case 'dispatched':
      return {
        status: 'running',
        pane: event.pane,
        unsaved: true,
        own: {
          ...afresh,
          step: 'starting',
          turn: 0,
          awaitsTurn: true,
          hurried: false,
          inGroup: event.inGroup,
          earlier: withPane(own.earlier, task.pane),
        },
      };
    case 'joined':
      return withJoining(task, event);
    case 'started':
      return own.step === 'starting' ? { own: { step: null, earlier: [] } } : {};
    case 'start-failed': {
      if (own.step !== 'starting') return {};
      return {
        status: 'failed',
        pane: null,
        alerts: event.forInbox,
        own: { step: null, failure: event.error, failedToStart: true },
        effects: ['dispatch'],
      };
    }
    case 'prompted':
      if (own.step || !task.pane || status === 'queued' || status === 'held') return {};
      return { status: 'running', unsaved: true, own: { ...afresh, ...NO_CHECK } };
    case 'heard':
      return status === 'queued' ? {} : { own: { next: null } };
    case 'blocked':
      return { own: { isBlocked: event.isBlocked } };
    case 'ended':
      return withEnding(task, event);
    case 'pane-closed':
      return mayStillCommit(task) ? { pane: null, unsaved: true, effects: ['save'] } : { pane: null };
    case 'cancelled':
      return {
        status: 'failed',
        devServer: null,
        own: { ...NO_CHECK, step: 'cancelling', failure: 'It was cancelled.' },
        effects: STOP_AND_SAVE,
      };
    case 'stopped':
      return {
        pane: null,
        unsaved: task.unsaved || mayStillCommit(task),
        setup: withoutSetUp(task),
        own: { earlier: [], isBlocked: false },
      };
    case 'save-wanted':
      return { effects: ['save'] };
    case 'saved':
      return withSave(task, event);
    case 'save-failed':
      return withFailedSave(task, event);

    case 'taken-over':
      return {
        status: 'held',
        takenOverIn: event.pane,
        own: {
          ...afresh,
          ...NO_CHECK,
          step: null,
          earlier: withPane(own.earlier, task.takenOverIn),
          hold: { before: status, from: null, ...own.hold, opened: false },
        },
        effects: ['stop', 'dispatch'],
      };
    case 'terminal-opened':
      return own.hold ? { unsaved: true, own: { hold: { ...own.hold, opened: true } } } : {};
    case 'terminal-failed':
      return own.hold ? { takenOverIn: null, own: { failure: event.error } } : {};
    case 'closing':
      return {
        unsaved: true,
        own: { failure: null, earlier: withPane(own.earlier, task.takenOverIn) },
        effects: ['stop', 'save'],
      };
    case 'closed': {
      if (!own.hold || task.unsaved) return {};
      const runsAgain =
        (task.agent !== null && !task.attended) || own.hold.before === 'queued' || own.hold.before === 'running';
      return {
        status: runsAgain ? 'queued' : 'review',
        takenOverIn: null,
        own: { ...afresh, hold: null, next: task.agent && runsAgain ? paragraphs(own.next, event.told) : own.next },
        effects: ['dispatch'],
      };
    }

    case 'job-started':
      return withJob(task, event);
    case 'set-up':
      return withSetUp(task, event);
    case 'check-wanted':
      return own.checking ? {} : checkRequest(task);
    case 'checked':
      return afterCheck(task, event);
    case 'serving':
      return { devServer: event.devServer, own: { jobs: withPane(own.jobs, event.devServer?.pane ?? null) } };
    case 'seen':
      return { own: { news: own.news && { ...own.news, seen: true } } };
    case 'pull-request':
      return withPullRequest(task, event);
    case 'feedback-sent':
      return { own: { feedback: null, news: null } };

    case 'merging':
      return { own: { mergingInto: event.into, mergeError: null, news: null }, effects: ['save'] };
    case 'merged':
      return withMerge(task, event);
    case 'not-merged':
      return afterRefusedMerge(task, event);
    case 'merge-lost':
      return { own: { mergingInto: null } };
    case 'compared':
      return withComparison(task, event);

    case 'removing':
      return withRemoval(task);
    case 'not-removed':
      return own.step === 'removing' ? { own: { step: null } } : {};
    case 'recovered':
      return withRecovery(task, event);
  }
}

const needsUser = ({ status, merging, own }: TaskRecord) =>
  status === 'running' ? own.isBlocked : (status === 'review' || status === 'failed') && !merging;

function waitedAt(task: TaskRecord, now: string): TaskRecord['own']['waited'] {
  const { ms, since } = task.own.waited;
  if (needsUser(task)) return { ms, since: since ?? now };
  return { ms: since ? ms + Math.max(0, Date.parse(now) - Date.parse(since)) : ms, since: null };
}

export function transition(before: TaskRecord, event: TaskEvent, now: string): Transition {
  const refusal = refusalOf(before, event);
  if (refusal) return { refusal };
  const change = changeFor(before, event);
  const moved = change.status !== undefined && change.status !== before.status;
  // News is about a status, and goes with it.
  const passing = moved
    ? {
        statusSince: now,
        ...(before.status === 'queued' && { waiting: null }),
        own: { news: null, snoozedUntil: undefined, mergeError: null },
      }
    : {};
  const news = change.alerts ? { own: { news: { at: now, seen: false } } } : {};
  const task = completed(withChange(before, both(both(passing, change), news)));
  return { task: withChange(task, { own: { waited: waitedAt(task, now) } }), effects: change.effects ?? [] };
}
