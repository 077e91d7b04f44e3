import * as z from 'zod';
import type { AnswerRecord, InboxItem, QueuedPrompt } from '../inbox.ts';
import type { Pane } from '../pane.ts';
import { AGENTS, ANYONE, userOnly } from './access.ts';
import { attachment, pane, procedure } from './common.ts';

const line = z.string().trim().min(1, 'The text is empty.').max(10_000);

const answer = z.discriminatedUnion('type', [
  z.object({ type: z.literal('allow') }),
  z.object({ type: z.literal('allow-conversation') }),
  z.object({ type: z.literal('deny'), reason: line.optional() }),
  z.object({ type: z.literal('option'), index: z.int().min(0) }),
  z.object({ type: z.literal('text'), text: line }),
]);

export const inbox = {
  /** In order, muted and snoozed items too. */
  list: procedure<InboxItem[]>(ANYONE)({}),
  /** Returns once the agent has confirmed it. Fails with `stale` or `unconfirmed`, and is never delivered twice. */
  answer: procedure({ ...userOnly('answer a request'), isInput: true })({ id: z.string(), answer }),
  /** Hides an item for a while. 0 brings it back. */
  snooze: procedure(userOnly('snooze an item of the inbox'))({
    id: z.string(),
    seconds: z
      .number()
      .min(0)
      .max(7 * 24 * 3600, 'A snooze lasts at most 7 days.'),
  }),
  /** Takes a result or a failure out of the inbox, or acknowledges mail. */
  seen: procedure(userOnly('take an item out of the inbox'))({ id: z.string() }),
  mute: procedure(userOnly('mute a pane'))({ pane, muted: z.boolean() }),
  /** Who answered what, newest first. */
  log: procedure<AnswerRecord[]>(ANYONE)({}),
};

const prompt = {
  pane,
  /** The prompt, as UTF-8. */
  bytes: attachment,
  /** Holds it, rather than refusing it, while the agent is blocked or a person has a draft or control there. */
  queue: z.boolean().default(false),
  /** Holds it until the agent's quota has reset. */
  afterReset: z.boolean().default(false),
  /** The user says that there is no draft, and that an agent in an unknown state is at its prompt. The screen can still say no. */
  force: z.boolean().default(false),
  take: z.boolean().default(false),
};
export type PromptRequest = z.output<z.ZodObject<typeof prompt>>;

export const prompts = {
  /** While a turn runs, the prompt is queued, and follows that turn. `ticket` is for `wait` and `cancel`. */
  submit: procedure<{ ticket: string; queued: boolean; pane: Pane }>({
    ...AGENTS,
    isInput: true,
    forUser: ({ force }) => !!force && 'override a draft or an unknown state',
  })(prompt),
  /** Returns when the turn that this prompt started has ended or is blocked. */
  wait: procedure<Pane>(ANYONE)({ ticket: z.string() }),
  list: procedure<QueuedPrompt[]>(ANYONE)({}),
  /** The whole of a queued prompt. */
  text: procedure<string>(AGENTS)({ ticket: z.string() }),
  /** As with `force` and `take`, to the agent that runs there now. It fails with `held` if the screen does not allow it. */
  sendAnyway: procedure<{ queued: boolean }>({ ...userOnly('override a draft or an unknown state'), isInput: true })({
    ticket: z.string(),
  }),
  cancel: procedure(AGENTS)({ ticket: z.string() }),
};
