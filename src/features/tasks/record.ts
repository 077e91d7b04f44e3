import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { newId } from '../../platform/ids.ts';
import { reviewKey } from '../../protocol/checkout.ts';
import type { Task, TaskStatus } from '../../protocol/task.ts';
import type { Followed } from '../forge/news.ts';
import type { Pushed } from '../forge/opening.ts';

const SHOWN_PROMPT = 2000;

export type FileVersion = [path: string, id: string];

/** Names the content of a checkout. */
export interface Fingerprint {
  /** Of all its files, committed or not. */
  tree: string;
  /** Of its head, and of the changes to files that this has. New files that git does not track leave it as it is. */
  edits: string;
  /** The first of its uncommitted files, each with the id of its content. */
  loose: FileVersion[];
}

export type ProjectCheck = 'none' | 'untrusted' | 'trusted';

/** What the user chose when they queued it. */
interface Orders {
  /** How many failures may be handed back in a row. */
  attempts: number;
  mergesByItself: boolean;
  skipsApprovals: boolean;
  /** Tasks of one repository that share this are alternatives. */
  batch: string | null;
  /** By which a request that is sent again is known. */
  key?: string | undefined;
}

/** How far it has come between the end of a turn and its merge. */
interface Outlook {
  fingerprint: Fingerprint | null;
  /** Whether its project had a check, and the user was at its pane, when its last turn ended. */
  projectCheck: ProjectCheck;
  userIsThere: boolean;
  /** The check that is asked for, with how the files were then. It has no pane while it waits for its turn. */
  checking: { pane: string | null; head: string; before: Fingerprint; alerts: boolean; isRepeat: boolean } | null;
  /** The last check that ended. With `into`, it ran on the result of merging into that branch. */
  checked: { tree: string; passed: boolean; summary: string; pane: string | null; into?: string } | null;
  /** Its turn is over, and it keeps running until that check says how it goes on. */
  awaitsCheck: boolean;
  handedBack: number;
  /** It is told only once to commit what it has left. */
  reminder: 'unsent' | 'sent' | 'answered';
  /** It has failed because its agent could not mend its check or its conflict. */
  gaveUp: boolean;
  /** Uncommitted files as its set-up or its check left them. One that has changed since is its agent's. */
  byproducts: FileVersion[];
  /** The panes of its set-ups, checks and dev servers. Each is stopped once no field names it. */
  jobs: string[];
  /** Those of `after` that are yet to be merged. */
  awaits: string[];
  /** Its agent is out of quota until then, for this many tries in a row. */
  quota: { retryAt: string; tries: number } | null;
  /** The user has told it to start without waiting. */
  hurried: boolean;
  wantsMerge: boolean;
  /** Why its last merge was refused. */
  mergeError: string | null;
  /** What its pull request asks for, until its agent is sent that. Untrusted text. */
  feedback: string | null;
  /** When it last had news for the user, until they have seen that. */
  news: { at: string; seen: boolean } | null;
  isBlocked: boolean;
  /** The time that it has waited for the user, and since when it does so now. */
  waited: { ms: number; since: string | null };
}

export interface TaskRecord extends Task {
  own: Orders &
    Outlook & {
      /** The project's main checkout, and where the project is inside that. */
      main: string;
      inside: string;
      flags: string[];
      model: string | undefined;
      /** The commit that it started from, and the last one that its clone and its branch agreed on. */
      start: string;
      saved: string;
      /** Where its own commits began, when its base last lacked them. A rebase moves that on from `start`. */
      fork?: string | undefined;
      conversation: string | null;
      /** For a remote kind: where its workspace is, whatever the settings have come to say. */
      place?: unknown;
      /** The address of the issue that it was made from. */
      issue?: string | undefined;
      /** The folders of the files that its prompt names. */
      attached?: string[] | undefined;
      /** What `task pr` last pushed, and the pull request that it opened. */
      pushed?: Pushed | undefined;
      followed?: Followed | undefined;
      /** The hosts of its agent's model provider. */
      endpoints: string[];
      /** What its agent is yet to be told. */
      next: string | null;
      /** What is yet to be queued for its pane. */
      unsent: string | null;
      /** Panes of earlier runs, which are stopped before the next one starts. */
      earlier: string[];
      /** The number of the last turn in its pane that has been dealt with. */
      turn: number;
      /** Its present run has a place in a group, and so takes none in the queue. */
      inGroup?: boolean;
      /** For an attended task: its agent was started with a prompt, whose turn is yet to end. */
      awaitsTurn?: boolean;
      /** For an attended task: its checkout was made with no set-up in force, or has come back from the trash. */
      lacksSetUp?: boolean;
      /** What is under way. `ending` follows a turn, and `concluding` a merge: both wait for a save. */
      step: 'starting' | 'ending' | 'cancelling' | 'concluding' | 'removing' | null;
      /** The branch that was named, while it is being merged. */
      mergingInto: string | null;
      /** The two things that `error` can tell. */
      failure: string | null;
      saveError: string | null;
      /** Its `failure` came before its program ran. */
      failedToStart?: boolean;
      /** Those that its git ignored when it was last saved. Untrusted text. */
      ignoredFolders: string[];
      /** While it is held: what it was, and whether a terminal ever opened, whose going is then a close. */
      hold: { before: TaskStatus; from: string | null; opened: boolean } | null;
      /** Until when 0.1.0 had its news snoozed. The inbox keeps snoozes now. */
      snoozedUntil?: number | undefined;
    };
}

export const homeOf = ({ files }: Task): string => join(files, '..', 'home');
export const cwdOf = ({ files, own }: TaskRecord): string => join(files, own.inside);

/** A task that waits for its first run has none yet, and the user may have deleted one. */
export const hasWorktree = ({ checkout, files }: Task): boolean => checkout === 'worktree' && existsSync(files);

/** What its comments, and the commit that was shown, are kept under. That holds even once its worktree has gone. */
export const reviewKeyOf = ({ id, checkout, files }: Task): string =>
  reviewKey(checkout === 'worktree' ? { path: files } : { task: id });

/** A branch may lack its project's folder. */
export const existingCwdOf = (task: TaskRecord): string => (existsSync(cwdOf(task)) ? cwdOf(task) : task.files);

export const infoOf = ({ own: _, prompt, ...task }: TaskRecord): Task => ({
  ...task,
  prompt: prompt.slice(0, SHOWN_PROMPT),
});

export function unusedTaskId(isTaken: (id: string) => boolean): string {
  const id = newId(6);
  return isTaken(id) ? unusedTaskId(isTaken) : id;
}

/** Paddock hands failures back to such a task. Any other is led by the user, or by a group's main agent. */
export const isOnItsOwn = ({ attended, own }: TaskRecord): boolean => !attended && !own.inGroup;

export const hasVersion = (versions: FileVersion[], [path, id]: FileVersion): boolean =>
  versions.some((other) => other[0] === path && other[1] === id);

export function byproductsOf({ own }: Pick<TaskRecord, 'own'>): string[] {
  return own.fingerprint?.loose.filter((file) => hasVersion(own.byproducts, file)).map(([path]) => path) ?? [];
}

export const leftUncommitted = (task: TaskRecord): boolean =>
  (task.uncommitted?.count ?? 0) > byproductsOf(task).length;

/** Whether it has anything to review. */
export const hasWork = (task: TaskRecord): boolean => (task.commits > 0 && !task.merged) || leftUncommitted(task);
