import type { State } from './state.ts';

/** `plain` is a host where nothing is installed: its panes are this host's, and run `ssh -t`. */
export type HostKind = 'ssh' | 'plain' | 'url';

/** `uninstalled` is an SSH host that was reached, and waits for consent to install Paddock. */
export type HostStatus = 'connecting' | 'uninstalled' | 'installing' | 'online' | 'offline';

/** What `ssh` asks before it connects. */
export interface HostQuestion {
  id: string;
  /** Untrusted text. */
  text: string;
  /** Whether what is typed should be hidden. */
  secret: boolean;
}

/** Another machine, as this host's server knows it. */
export interface Host {
  name: string;
  kind: HostKind;
  /** What `ssh` is given, or the address of a served host. */
  target: string;
  status: HostStatus;
  statusSince: string;
  /** Why it is offline, or what installing is doing. Untrusted text. */
  detail: string | null;
  /** False once only the user can help, as after a refused password. */
  retrying: boolean;
  question: HostQuestion | null;
  /** Of its server, as last seen. The id qualifies all of that host's ids. */
  id: string | null;
  version: string | null;
  /** Whether an SSH host runs another build than this host does. */
  outdated: boolean;
  /** Of a plain host: the agents that were found there, and the workspace here that holds its panes. */
  agents: string[];
  workspace: string | null;
}

/** What is remembered of a host while it is offline. */
export type LastKnown = Pick<State, 'panes' | 'inbox' | 'workspaces'>;

export const HOST_NAME = /^[a-z0-9][a-z0-9._-]{0,31}$/i;

/** Names the host that a client is on, where a host is asked for. */
export const THIS_HOST = 'local';

export const ENDS_WITH_CONNECTION = 'ends with the connection';

export const describeInstall = ({ target }: Host): string =>
  `Install Paddock in ~/.local/share/paddock/host on ${target}, with Node if it has none? It needs no root, and keeps every pane there.`;

/** A browser that has signed in, or another host's server. */
export interface Device {
  id: string;
  name: string;
  rights: 'full' | 'observe';
  pairedAt: string;
  lastSeenAt: string;
  /** Whether it has turned Web Push on. */
  push: boolean;
}

export interface Serving {
  /** What other devices open. */
  url: string;
  listen: string;
  port: number;
  /** Null behind a proxy or a tunnel. */
  tls: { cert: string; key: string } | null;
}

/** What a phone's service worker gets. */
export interface PushMessage {
  title: string;
  /** Untrusted text. */
  body: string;
  /** The name of the item's host, or null for the one that sent this. */
  host: string | null;
  item: string;
  /** Set when its snooze has ended, since the first notification may still be showing. */
  again?: true;
}
