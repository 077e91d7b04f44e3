// The one place where a task moves through its life. It is pure: the same record and event give the same next record,
// and the same things to do. Whatever is to be done is also in the record, so that `recovered` can ask for it again.

import type { Task, TaskAction, TaskStatus } from '../../protocol/task.ts';
import type { TaskRecord } from './record.ts';

/** Of a task's uncommitted files, this many are named. */
export const SHOWN_FILES = 100;

/** What a save found. */
export interface Saved extends Pick<Task, 'head' | 'commits' | 'uncommitted'> {
  /** The commit that the clone and the branch agree on. */
  agreed: string;
  ignoredFolders: string[];
  /** For a worktree, which the user may move, switch to another branch and give another base. */
  files?: string;
  branch?: string | undefined;
  base?: string | undefined;
}

export type TaskEvent =
  // What the user does.
  | { type: 'replied'; text: string | undefined }
  | { type: 'cancelled' }
  | { type: 'taken-over'; pane: string }
  | { type: 'closing' }
  | { type: 'merging'; into: string }
  | { type: 'removing'; force: boolean }
  // Its agent or its command.
  | { type: 'dispatched'; pane: string; inGroup?: boolean }
  | ({ type: 'joined'; pane: string; isBusy: boolean } & Partial<Pick<Task, 'agent' | 'command' | 'prompt'>>)
  | { type: 'started' }
  | { type: 'start-failed'; error: string; forInbox: boolean }
  | { type: 'prompted' }
  | { type: 'heard' }
  | { type: 'ended'; failure: string | null; message?: string | null; turn?: number }
  | { type: 'pane-closed' }
  // How an effect, or the rest of what the user asked for, went.
  | { type: 'stopped' }
  | { type: 'saved'; saved: Saved | null }
  | { type: 'save-failed'; error: string; leftCommits: boolean }
  | { type: 'terminal-opened' }
  | { type: 'terminal-failed'; error: string | null }
  | { type: 'closed'; told: string }
  | { type: 'merged'; merged: Task['merged'] }
  | { type: 'not-merged' }
  | { type: 'not-removed' }
  // What the server finds.
  | { type: 'save-wanted' }
  | { type: 'compared'; head: string; merged: Task['merged']; commits: number }
  | { type: 'recovered'; hasStarted: boolean };

/** `stop` and `save` are answered by an event. `announce` puts its outcome in the inbox, and `dispatch` fills free places. */
export type Effect = 'stop' | 'save' | 'announce' | 'dispatch';

export type Transition = { task: TaskRecord; effects: Effect[] } | { refusal: string };

type Change = Partial<Omit<TaskRecord, 'own'>> & { own?: Partial<TaskRecord['own']>; effects?: Effect[] };
type Of<Type extends TaskEvent['type']> = Extract<TaskEvent, { type: Type }>;

/** The user works beside an attended task's agent, so more can be done `whileAttended`. */
const ACTIONS: Record<TaskAction, { from: TaskStatus[]; whileAttended?: TaskStatus[]; passive: string }> = {
  reply: { from: ['review', 'failed'], whileAttended: ['running', 'done'], passive: 'be sent back' },
  retry: { from: ['review', 'failed'], passive: 'be retried' },
  cancel: { from: ['queued', 'running'], passive: 'be cancelled' },
  'take-over': { from: ['queued', 'running', 'held', 'review', 'failed'], passive: 'be taken over' },
  close: { from: ['held'], passive: 'be closed' },
  merge: { from: ['review', 'failed'], whileAttended: ['running', 'done'], passive: 'be merged' },
  remove: { from: ['queued', 'review', 'failed', 'done'], passive: 'be removed' },
};

const ADVICE: Partial<Record<TaskStatus, string>> = {
  held: ' `paddock task close` ends the take-over.',
  done: ' It can still be inspected.',
};

const STOP_AND_SAVE: Effect[] = ['stop', 'dispatch', 'save'];

const paragraphs = (...texts: (string | null | undefined)[]) => texts.filter(Boolean).join('\n\n') || null;
const withPane = (panes: string[], pane: string | null) => (pane && !panes.includes(pane) ? [...panes, pane] : panes);

/** An agent stays in its pane after its turn, and it or a job of its can commit at any time. */
const mayStillCommit = ({ agent, pane }: TaskRecord) => agent !== null && pane !== null;

const isUnfinished = ({ status }: TaskRecord) => status === 'queued' || status === 'running' || status === 'held';

export function whyNot(
  { status, attended, own }: TaskRecord,
  action: TaskAction,
  { force = false } = {},
): string | null {
  const { from, whileAttended, passive } = ACTIONS[action];
  const busy = (own.mergingInto !== null && 'being merged') || (own.step === 'removing' && 'being removed');
  if (busy) return `That task is ${busy}, so it cannot ${passive}.`;
  if (force || from.includes(status) || (attended && whileAttended?.includes(status))) return null;
  return `That task is ${status === 'review' ? 'in review' : status}, so it cannot ${passive}.${ADVICE[status] ?? ''}`;
}

function refusalOf(task: TaskRecord, event: TaskEvent): string | null {
  // What is said to an agent that runs goes through its pane, and is no step of the task's life.
  if (event.type === 'replied')
    return whyNot({ ...task, attended: task.attended && task.status !== 'running' }, event.text ? 'reply' : 'retry');
  if (event.type === 'dispatched') return task.status === 'queued' ? null : whyNot(task, 'retry');
  if (event.type === 'cancelled') return whyNot(task, 'cancel');
  if (event.type === 'taken-over') return whyNot(task, 'take-over');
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
  if (step === 'ending' && !before.attended) return { ...next, status: settled, effects: ['announce', 'dispatch'] };
  // An attended task's agent stays after a merge, and may be asked something that changes nothing.
  const staysMerged = change.merged && !change.uncommitted && settled === 'review';
  if (step === 'ending') return { ...next, status: staysMerged ? 'done' : settled };
  if (status === 'queued' || status === 'running')
    return { ...change, unsaved: change.unsaved || status === 'running' };
  const isDone = (status === 'done' || step === 'concluding') && !gained && !saveError;
  return { ...next, status: isDone ? 'done' : settled };
}

function withSave(task: TaskRecord, { saved }: Of<'saved'>): Change {
  if (!saved) return afterSave(task, { unsaved: false, own: { saveError: null } }, false);
  const {
    head,
    uncommitted,
    agreed,
    ignoredFolders,
    files = task.files,
    branch = task.branch,
    base = task.base,
  } = saved;
  const title = task.title === task.branch ? branch : task.title;
  const gained = head !== task.head;
  // Once they are merged, git no longer tells its commits from the base's.
  const commits = gained || task.commits === 0 ? saved.commits : task.commits;
  const merged = gained ? null : task.merged;
  const own = { saved: agreed, ignoredFolders, saveError: null };
  return afterSave(
    task,
    { title, files, branch, base, head, commits, uncommitted, merged, unsaved: false, own },
    gained,
  );
}

function withFailedSave(task: TaskRecord, { error, leftCommits }: Of<'save-failed'>): Change {
  // If nothing has run since the last save, that one still stands.
  const unsaved = task.unsaved || leftCommits || mayStillCommit(task) || task.checkout === 'worktree';
  return afterSave(task, { unsaved, own: { saveError: unsaved ? error : null } }, false);
}

function withComparison(task: TaskRecord, { head, merged, commits }: Of<'compared'>): Change {
  const { status, own } = task;
  if (head !== task.head || own.step || own.mergingInto || (status !== 'review' && status !== 'done')) return {};
  if (!merged) return { status: 'review', merged, commits };
  return { merged, status: task.uncommitted && status === 'review' ? status : 'done' };
}

function withJoining(task: TaskRecord, { type: _, isBusy, ...fields }: Of<'joined'>): Change {
  const { status, attended, own } = task;
  if (!attended || own.step || status === 'queued' || status === 'held') return {};
  // A failure was that of the program before.
  const settled = status === 'failed' && !own.saveError ? 'review' : status;
  return { ...fields, status: isBusy ? 'running' : settled, own: { failure: null, awaitsTurn: isBusy } };
}

function withMerge({ status, attended, own }: TaskRecord, { merged }: Of<'merged'>): Change {
  if (own.mergingInto === null) return {};
  // Its agent has been prompted meanwhile, and that turn goes on.
  if (status === 'running') return { merged, own: { mergingInto: null } };
  if (attended) return { merged, status: 'done', own: { mergingInto: null, failure: null } };
  return { merged, own: { mergingInto: null, step: 'concluding', failure: null }, effects: STOP_AND_SAVE };
}

function withRemoval(task: TaskRecord): Change {
  // A worktree's panes are stopped only once nothing is in the way of removing it.
  if (task.checkout === 'worktree' && task.status !== 'queued') return { own: { step: 'removing' } };
  const { status, own } = asStopped(task);
  return {
    status,
    takenOverIn: null,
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
    own: { ...own, failure, step: null, hold: null },
  });
}

function withRecovery({ own, status, checkout }: TaskRecord, { hasStarted }: Of<'recovered'>): Change {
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
  const afresh = { failure: null, saveError: null };
  switch (event.type) {
    case 'replied':
      return { status: 'queued', own: { ...afresh, next: paragraphs(own.next, event.text) }, effects: ['dispatch'] };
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
        own: { step: null, failure: event.error, falseStart: event.forInbox },
        effects: ['dispatch'],
      };
    }
    case 'prompted':
      if (own.step || !task.pane || status === 'queued' || status === 'held') return {};
      return { status: 'running', unsaved: true, own: afresh };
    case 'heard':
      return status === 'queued' ? {} : { own: { next: null } };
    case 'ended': {
      if (status !== 'running' || own.step) return {};
      const { failure, message = task.message, turn = own.turn } = event;
      return { message, own: { step: 'ending', failure, turn, awaitsTurn: false }, effects: ['save'] };
    }
    case 'pane-closed':
      return mayStillCommit(task) ? { pane: null, unsaved: true, effects: ['save'] } : { pane: null };
    case 'cancelled':
      return { status: 'failed', own: { step: 'cancelling', failure: 'It was cancelled.' }, effects: STOP_AND_SAVE };
    case 'stopped':
      return { pane: null, unsaved: task.unsaved || mayStillCommit(task), own: { earlier: [] } };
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

    case 'merging':
      return { own: { mergingInto: event.into }, effects: ['save'] };
    case 'merged':
      return withMerge(task, event);
    case 'not-merged':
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

/** With the fields that follow from the others. */
export function completed(task: Omit<TaskRecord, 'error' | 'actions'>): TaskRecord {
  const error = [task.own.failure, task.own.saveError].filter(Boolean).join('\n') || null;
  // What is committed in a worktree is on its branch at once.
  const record = { ...task, unsaved: task.unsaved && task.checkout === 'clone', error, actions: [] };
  return { ...record, actions: (Object.keys(ACTIONS) as TaskAction[]).filter((action) => !whyNot(record, action)) };
}

export function transition(before: TaskRecord, event: TaskEvent, now: string): Transition {
  const refusal = refusalOf(before, event);
  if (refusal) return { refusal };
  const { own, effects = [], ...fields } = changeFor(before, event);
  const moved = fields.status !== undefined && fields.status !== before.status;
  const task = completed({
    ...before,
    ...fields,
    statusSince: moved ? now : before.statusSince,
    own: { ...before.own, ...(moved && { falseStart: undefined, snoozedUntil: undefined }), ...own },
  });
  return { task, effects };
}
