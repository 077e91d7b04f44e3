import * as z from 'zod';
import { LIMITS, MAIL_TOO_LARGE } from '../limits.ts';
import type { Envelope, Mail } from '../mail.ts';
import { TOOLS, userOnly } from './access.ts';
import { absolutePath, procedure } from './common.ts';

/** A member of a group speaks as itself, in its own workspace. Anyone else is the user, in the workspace of `path`. */
const path = absolutePath.optional();

const id = z.int().min(1);

const selection = {
  path,
  thread: id.optional(),
  /** Only messages with a higher id. */
  after: z.int().min(0).default(0),
  limit: z.int().min(1).max(1000).default(100),
};

const send = {
  path,
  /** `main`, `user`, or a member's name or id. A reply goes to the other party by default. */
  to: z.string().trim().min(1).optional(),
  body: z
    .string()
    .refine((text) => text.trim() !== '', 'The message is empty.')
    .refine((text) => new TextEncoder().encode(text).length <= LIMITS.mailBytes, MAIL_TOO_LARGE),
  replyTo: id.optional(),
  /** Sending again with the same key gives the first message, and delivers nothing. */
  key: z.string().min(1).max(200, 'A key is limited to 200 characters.').optional(),
};
export type Sending = z.output<z.ZodObject<typeof send>>;
export type Selection = z.output<z.ZodObject<typeof selection>>;

export const mail = {
  send: procedure<Envelope>(TOOLS)(send),
  /** Oldest first, with no bodies. A member sees what it wrote or was written, and the user sees all. */
  list: procedure<Envelope[]>({ openTo: ['observer', 'agent', 'pane'] })({
    ...selection,
    unacknowledged: z.boolean().default(false),
  }),
  /** Reading marks nothing. */
  read: procedure<Mail>(TOOLS)({ id }),
  /** The caller's unacknowledged messages, oldest first. It waits for one, and gives none if the time runs out. */
  wait: procedure<Mail[]>(TOOLS)({ ...selection, seconds: z.number().min(0).max(86_400).optional() }),
  /** Only a message's recipient can. */
  acknowledge: procedure<Envelope[]>(TOOLS)({ ids: z.array(id).min(1).max(1000) }),
  /** Deletes the workspace's acknowledged messages, or with `all` every one. */
  clear: procedure<{ deleted: number }>(userOnly('delete mail'))({ path, all: z.boolean().default(false) }),
};
