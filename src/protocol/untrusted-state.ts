// Another host is not trusted. A record that the lists of all hosts could not show is left out.
// Clients load this on first use of another host, which keeps zod out of their start.

import * as z from 'zod/mini';
import { INBOX_KINDS } from './inbox.ts';
import type { ServerMessage } from './messages.ts';
import { AGENT_STATES } from './pane.ts';
import { applyChanges, type Change, type Collection, EMPTY_STATE, type State } from './state.ts';
import type { TaskReport } from './task.ts';

const text = z.string();
const texts = z.array(text);
/** Records are kept in plain objects, where a key such as `constructor` would find something else. */
const key = text.check(z.refine((value) => !(value in {})));
const id = key.check(z.regex(/^[a-z0-9][\w-]{0,63}$/i));
const time = text.check(z.refine((value) => !Number.isNaN(Date.parse(value))));
const count = z.int();
const record = z.looseObject;
const maybe = z.nullish;

/** For a field that 0.1.0 did not store. */
const orNull = <Schema extends z.ZodMiniType>(schema: Schema) => z._default(z.nullable(schema), null);

const stateOfCheck = z.enum(['none', 'running', 'passed', 'failed', 'stale']);

const pane = record({
  id,
  name: text,
  label: z.optional(text),
  task: orNull(record({ id, title: text, branch: text })),
  cwd: text,
  title: text,
  command: texts,
  createdAt: time,
  cols: count,
  rows: count,
  workspace: maybe(id),
  assistant: maybe(text),
  agent: maybe(text),
  crashed: maybe(text),
  plainHost: maybe(text),
  reason: maybe(text),
  message: maybe(text),
  stateSince: maybe(time),
  resetsAt: maybe(time),
  state: z.nullable(z.enum(AGENT_STATES)),
  exitCode: z.nullable(count),
  control: maybe(record({ client: text, label: text })),
  facts: maybe(record({ model: maybe(text), costUsd: maybe(z.number()) })),
  sandbox: maybe(record({ role: text, kind: text, task: maybe(id) })),
});

const SCHEMAS: Partial<Record<Collection, z.ZodMiniType>> = {
  panes: z.pipe(
    pane,
    z.transform((fields) => ({ ...fields, label: fields.label ?? fields.name })),
  ),
  workspaces: record({ id, name: text, path: text, plainHost: maybe(text) }),
  inbox: record({
    id,
    pane: z.nullable(id),
    task: maybe(record({ id, title: text, topic: maybe(text) })),
    where: orNull(record({ workspace: text, branch: z.nullable(text) })),
    kind: z.enum(INBOX_KINDS),
    text,
    since: time,
    tool: maybe(text),
    options: texts,
    answers: texts,
    resetsAt: maybe(time),
    snoozedUntil: maybe(time),
    descriptions: maybe(texts),
    prompts: maybe(z.array(id)),
    mail: maybe(record({ id: count, from: text, workspace: id })),
  }),
  groups: record({ id, main: maybe(record({ pane: text })) }),
  prompts: record({ id: text, pane: id, text, queuedAt: time, waiting: text, notBefore: maybe(time) }),
  problems: record({ id: text, message: text }),
  tasks: record({
    id,
    title: text,
    branch: text,
    status: text,
    project: text,
    pane: maybe(id),
    createdAt: time,
    actions: texts,
    alternatives: texts,
    byproducts: texts,
    waiting: maybe(text),
    error: maybe(text),
    costUsd: z.nullable(z.number()),
    estimatedCostUsd: z.nullable(z.number()),
    check: record({ state: stateOfCheck, summary: maybe(text) }),
    diff: record({ files: count, added: count, removed: count }),
    setup: record({ notCopied: texts }),
  }),
  landings: record({ id: text, name: text, subject: record({ checkout: text, task: maybe(text) }) }),
  closed: record({ id, name: text, cwd: text, closedAt: time, agent: maybe(text) }),
};

const anyRecord = record({});
const change = z.object({
  collection: z.enum(Object.keys(EMPTY_STATE) as Collection[]),
  id: key,
  value: z.optional(z.unknown()),
});

/** Lists of all hosts find these records again by their own ids. */
const isMisfiled = ({ collection, id, value }: Change): boolean =>
  (collection === 'panes' || collection === 'inbox' || collection === 'workspaces' || collection === 'tasks') &&
  value?.id !== id;

/** A record that is malformed counts as removed. */
function checkChanges(changes: unknown): Change[] {
  return (Array.isArray(changes) ? changes : []).flatMap((unchecked) => {
    const { data } = change.safeParse(unchecked);
    if (!data) return [];
    const value = (SCHEMAS[data.collection] ?? anyRecord).safeParse(data.value).data ?? null;
    const checked = { ...data, value } as Change;
    return isMisfiled(checked) ? { ...checked, value: null } : checked;
  });
}

export function checkState(state: unknown): State {
  const changes = Object.entries(state ?? {}).flatMap(([collection, records]) =>
    Object.entries(records ?? {}).map(([id, value]) => ({ collection, id, value })),
  );
  return applyChanges(EMPTY_STATE, checkChanges(changes));
}

export function checkMessage(message: ServerMessage): ServerMessage {
  if (message.type === 'state') return { ...message, state: checkState(message.state) };
  return message.type === 'changes' ? { ...message, changes: checkChanges(message.changes) } : message;
}

const report = record({
  id,
  title: text,
  project: text,
  agent: z.nullable(text),
  status: text,
  outcome: text,
  check: record({ state: stateOfCheck }),
  diff: record({ files: count, added: count, removed: count }),
  waitedSeconds: count,
  costUsd: z.nullable(z.number()),
  estimatedCostUsd: z.nullable(z.number()),
});

export const checkReports = (reports: TaskReport[]): TaskReport[] =>
  reports.filter((one) => report.safeParse(one).success);
