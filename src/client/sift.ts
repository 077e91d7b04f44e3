// Another host is not trusted. A record that the lists of all hosts could not show is left out.

import { INBOX_KINDS } from '../protocol/inbox.ts';
import type { ServerMessage } from '../protocol/messages.ts';
import { applyChanges, type Change, type Collection, EMPTY_STATE, type State } from '../protocol/state.ts';

type Check = (value: unknown) => boolean;

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;
const text: Check = (value) => typeof value === 'string';
const id: Check = (value) => typeof value === 'string' && /^[a-z0-9][\w-]{0,63}$/i.test(value) && !(value in {});
const time: Check = (value) => typeof value === 'string' && !Number.isNaN(Date.parse(value));
const count: Check = (value) => Number.isInteger(value);
const texts: Check = (value) => Array.isArray(value) && value.every(text);
const maybe =
  (check: Check): Check =>
  (value) =>
    value == null || check(value);
const oneOf =
  (...words: unknown[]): Check =>
  (value) =>
    words.includes(value);
const shape =
  (fields: Record<string, Check>): Check =>
  (value) =>
    isObject(value) && Object.entries(fields).every(([field, check]) => check(value[field]));

const SHAPES: Partial<Record<Collection, Check>> = {
  panes: shape({
    id,
    name: text,
    cwd: text,
    title: text,
    command: texts,
    createdAt: time,
    cols: count,
    rows: count,
    workspace: maybe(id),
    assistant: maybe(text),
    agent: maybe(text),
    plainHost: maybe(text),
    reason: maybe(text),
    message: maybe(text),
    stateSince: maybe(time),
    resetsAt: maybe(time),
    state: oneOf(null, 'unknown', 'idle', 'working', 'blocked', 'stalled', 'failed', 'done'),
    exitCode: (value) => value === null || count(value),
    control: maybe(shape({ client: text, label: text })),
    sandbox: maybe(shape({ role: text, kind: text, task: maybe(id) })),
  }),
  workspaces: shape({ id, name: text, path: text, plainHost: maybe(text) }),
  inbox: shape({
    id,
    pane: maybe(id),
    task: maybe(shape({ id, title: text })),
    text,
    since: time,
    tool: maybe(text),
    options: texts,
    answers: texts,
    resetsAt: maybe(time),
    snoozedUntil: maybe(time),
    kind: oneOf(...INBOX_KINDS),
    descriptions: maybe(texts),
    prompts: maybe(texts),
    mail: maybe(shape({ id: count, from: text, workspace: id })),
  }),
  prompts: shape({ id: text, pane: id, text, queuedAt: time, waiting: text, notBefore: maybe(time) }),
  problems: shape({ id: text, message: text }),
  tasks: shape({ id: text, title: text, status: text, project: text, actions: texts }),
  landings: shape({ id: text, name: text, subject: shape({ checkout: text, task: maybe(text) }) }),
  closed: shape({ id, name: text, cwd: text, closedAt: time, agent: maybe(text) }),
};

/** A record that is malformed counts as removed. */
function siftChanges(changes: unknown): Change[] {
  return (Array.isArray(changes) ? (changes as Change[]) : [])
    .filter((change) => text(change?.collection) && Object.hasOwn(EMPTY_STATE, change.collection))
    .filter(({ id }) => text(id) && !(id in {}))
    .map((change) => ((SHAPES[change.collection] ?? isObject)(change.value) ? change : { ...change, value: null }));
}

export function siftState(state: unknown): State {
  const changes = Object.entries(state ?? {}).flatMap(([collection, records]) =>
    Object.entries(records ?? {}).map(([id, value]) => ({ collection, id, value })),
  );
  return applyChanges(EMPTY_STATE, siftChanges(changes));
}

export function sift(message: ServerMessage): ServerMessage {
  if (message.type === 'state') return { ...message, state: siftState(message.state) };
  return message.type === 'changes' ? { ...message, changes: siftChanges(message.changes) } : message;
}
