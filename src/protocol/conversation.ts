/** One thing that was said or done in a conversation. All of it is untrusted text. */
export type Message =
  /** `user`, `assistant` and `thinking` are Markdown. A `notice` is an event, such as a compaction or an interrupt. */
  | { kind: 'user' | 'assistant' | 'thinking' | 'notice' | 'error'; text: string }
  /** `text` is the command, or else the tool's input. `diff` has the lines of a unified diff. */
  | { kind: 'call'; call: string; tool: string; text: string; diff?: string | undefined }
  | { kind: 'result'; call: string; text: string; failed: boolean };

/** The messages of one record of a log. */
export interface Entry {
  /** Names it when asking for a page. It does not order entries, and may change when a log is rewritten. */
  position: number;
  at: string | null;
  messages: Message[];
}

export interface Conversation {
  /** The agent's own id. Where two logs share one, the later gets a suffix. */
  id: string;
  agent: string;
  /** The saved title, or else the first prompt. A fork that would repeat one gets `Fork: ` first. Untrusted text. */
  title: string;
  cwd: string | null;
  /** The id of the conversation that it is a fork of, if that is known. */
  forkOf: string | null;
  updatedAt: string;
  /** The linked worktree that it ran in. */
  worktree: { path: string; branch: string | null; removed: boolean } | null;
  pinned: boolean;
  /** Its agent has deleted it, so only the pinned copy is left, which cannot be resumed. */
  copyOnly: boolean;
  /** The id of the pane that it is open in. */
  pane: string | null;
}

export interface Page {
  conversation: Conversation;
  /** Oldest first. */
  entries: Entry[];
  /** False if the position that was asked for is no longer part of the conversation. The page is then its end. */
  joins: boolean;
  hasEarlier: boolean;
  hasLater: boolean;
  /** Changes with the log. */
  stamp: string;
}

/** A piece of text, and where in it the words of a search are. */
export interface Excerpt {
  text: string;
  marks: [start: number, end: number][];
}

export interface Hit extends Conversation {
  /** How many entries match. */
  matches: number;
  /** The latest few. `position` is null for a match in the title. */
  excerpts: (Excerpt & { position: number | null })[];
}

/** What is in an agent's logs that Paddock does not understand, and leaves out. */
export interface NotUnderstood {
  agent: string;
  /** How many logs gave no conversation. */
  logs: number;
  /** How many records in its other logs are damaged, or of an unknown kind. */
  records: number;
  /** The commonest kinds of those. Untrusted text. */
  kinds: string[];
  /** One of the logs. */
  path: string;
}

/** What the index of conversations is doing. */
export interface IndexStatus {
  /** From 0 to 1, while logs are being read. */
  progress: number | null;
  /** Grows when a list may have changed. */
  revision: number;
  /** What could not be read. Rows from before stay. */
  warnings: { agent: string; message: string }[];
  /** As of the last time that every log had been read. */
  notUnderstood: NotUnderstood[];
}
