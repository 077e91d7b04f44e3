// What a link and its resident say to each other. The link trusts none of it, whatever these types say.

import type { Size } from '../../protocol/pane.ts';

/** Where an agent keeps its conversations. The folders are relative to the home. */
export interface Logs {
  home: string;
  folders: string[];
}

export interface Start {
  command: string[];
  cwd: string;
  env: Record<string, string | undefined>;
  /** Null for pipes. */
  size: Size | null;
  reports: string | null;
  logs: Logs | null;
}

export type Purpose = { to: 'proxy' } | { to: 'stdio' } | { to: 'unpack'; folder: string };

export type StreamMessage =
  | { type: 'open'; stream: number; purpose: Purpose }
  | { type: 'data' | 'end' | 'reset'; stream: number }
  | { type: 'taken'; stream: number; bytes: number };

export type Message =
  | StreamMessage
  | ({ type: 'start' } & Start)
  | { type: 'input' | 'started' | 'output' | 'errors' | 'bye' }
  | { type: 'resize'; size: Size }
  | { type: 'report'; name: string; at: number; awaitsReply: boolean }
  | { type: 'reply'; name: string }
  | { type: 'log'; path: string; offset: number; last: boolean }
  | { type: 'exit'; code: number; killedForMemory: boolean };
