// What a connection may call. A procedure that is not named here needs full rights.

import type { contract } from '../protocol/contract/index.ts';

/** `observe` is a paired device that may only look, and `pane` the credential of a pane. */
export type Rights = 'full' | 'observe' | 'pane';

type Allowed = { [Area in keyof typeof contract]?: (keyof (typeof contract)[Area])[] };

const ALLOWED: Record<Exclude<Rights, 'full'>, Allowed> = {
  pane: {
    agentTools: ['context', 'screen', 'lastReply', 'search', 'startWorker', 'prompt', 'wait', 'stopWorker', 'move'],
    mail: ['send', 'list', 'read', 'wait', 'acknowledge'],
  },
  // None of these reads a file by its name, starts a program of the caller's choosing, or changes anything.
  observe: {
    agents: ['list', 'explain'],
    checkouts: ['list', 'names', 'changed', 'unwatch'],
    groups: ['list', 'find', 'inspect'],
    history: ['list', 'search', 'searchScrollback', 'page', 'ofPane', 'changed', 'unfollow'],
    hosts: ['list', 'lastKnown'],
    inbox: ['list', 'log'],
    mail: ['list'],
    notes: ['get'],
    panes: ['list', 'get', 'read', 'wait', 'whereabouts', 'loads'],
    prompts: ['list', 'wait'],
    review: ['changes', 'diff', 'comments'],
    server: ['status'],
    tasks: ['list', 'get', 'commits'],
    usage: ['quotas', 'tokens'],
    views: ['open', 'update', 'close', 'freeze', 'thaw', 'search', 'copy'],
    workspaces: ['list'],
  },
};

/** Those that reach a pane's program. */
const INPUT: Allowed = { panes: ['send', 'keys', 'upload'], inbox: ['answer'], prompts: ['submit', 'sendAnyway'] };

const lists = (allowed: Allowed, [area = '', procedure = '']: readonly string[]) =>
  Object.entries<string[]>(allowed).some(([name, names]) => name === area && names.includes(procedure));

export const mayCall = (rights: Rights, path: readonly string[]): boolean =>
  rights === 'full' || lists(ALLOWED[rights], path);

export const isInput = (path: readonly string[]): boolean => lists(INPUT, path);
