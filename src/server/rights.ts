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
  observe: {},
};

export function mayCall(rights: Rights, [area = '', procedure = '']: readonly string[]): boolean {
  if (rights === 'full') return true;
  return Object.entries<string[]>(ALLOWED[rights]).some(([name, names]) => name === area && names.includes(procedure));
}
