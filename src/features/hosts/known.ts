// What this server keeps of another host's state. That host is not trusted, so all of it is checked.

import * as z from 'zod';
import type { LastKnown } from '../../protocol/host.ts';
import { INBOX_KINDS } from '../../protocol/inbox.ts';
import type { ServerMessage } from '../../protocol/messages.ts';
import { applyChanges, type Change, EMPTY_STATE } from '../../protocol/state.ts';

const text = z.string();
const id = z.string().regex(/^[a-z0-9][\w-]{0,63}$/i);

const SHAPES = {
  panes: z.looseObject({ id, name: text, cwd: text, command: z.array(text), createdAt: text }),
  workspaces: z.looseObject({ id, name: text, path: text }),
  inbox: z.looseObject({
    id,
    pane: id.nullable(),
    task: z.object({ id, title: text }).optional(),
    text,
    since: text,
    options: z.array(text),
    answers: z.array(text),
    descriptions: z.array(text).optional(),
    mail: z.object({ id: z.int(), from: text, workspace: id }).optional(),
    prompts: z.array(id).optional(),
    kind: z.enum(INBOX_KINDS),
  }),
};

const isKept = (change: Change): boolean =>
  Object.hasOwn(SHAPES, change?.collection) &&
  id.safeParse(change.id).success &&
  (change.value === null || SHAPES[change.collection as keyof LastKnown].safeParse(change.value).success);

export const NOTHING_KNOWN: LastKnown = { panes: {}, workspaces: {}, inbox: {} };

export function learn(known: LastKnown, message: ServerMessage): LastKnown {
  const whole = message.type === 'state';
  const changes = whole
    ? Object.keys(SHAPES).flatMap((collection) =>
        Object.entries(message.state?.[collection as keyof LastKnown] ?? {}).map(([id, value]) => ({
          collection,
          id,
          value,
        })),
      )
    : (message.type === 'changes' && Array.isArray(message.changes) && message.changes) || [];
  const { panes, workspaces, inbox } = applyChanges(
    { ...EMPTY_STATE, ...(!whole && known) },
    (changes as Change[]).filter(isKept),
  );
  return { panes, workspaces, inbox };
}
