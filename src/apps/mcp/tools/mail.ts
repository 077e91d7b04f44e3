import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import type { Envelope, Mail } from '../../../protocol/mail.ts';
import { countdown, timeout, tool } from '../tool.ts';

/** Of the largest messages, this many still fit a context window. */
const AT_ONCE = 10;

const selection = {
  thread: z.int().optional().describe("Only this thread, by its first message's id."),
  after: z.int().optional().describe('Only messages with a higher id.'),
};

const brief = ({ workspace: _, from, to, ...rest }: Envelope | Mail) => ({ ...rest, from: from.name, to: to.name });

export const MAIL_TOOLS = [
  tool({
    name: 'send_mail',
    description:
      'Sends a durable message to a member of your group or to the user. It interrupts nobody, and is not a prompt.',
    input: z.object({
      to: z.string().optional().describe('"main", "user", or a worker\'s name. A reply needs none.'),
      body: z.string().describe('Up to 64 KiB.'),
      reply_to: z.int().optional(),
      key: z.string().optional().describe('Sending twice with one key delivers once.'),
    }),
    call: async ({ reply_to: replyTo, key = randomUUID(), ...message }, paddock) =>
      brief(await paddock.insist((api) => api.mail.send({ ...message, replyTo, key }))),
  }),
  tool({
    name: 'wait_for_mail',
    description:
      'Gives your unacknowledged messages, and waits if there are none. They come again until you acknowledge them.',
    input: z.object({ ...selection, timeout }),
    readOnly: true,
    async call({ timeout, ...wanted }, paddock) {
      const left = countdown(timeout);
      return (await paddock.insist((api) => api.mail.wait({ ...wanted, limit: AT_ONCE, seconds: left() }))).map(brief);
    },
  }),
  tool({
    name: 'list_mail',
    description: 'Lists up to 100 messages from or to you, oldest first, without their bodies.',
    input: z.object(selection),
    readOnly: true,
    call: async (wanted, paddock) => (await paddock.insist((api) => api.mail.list(wanted))).map(brief),
  }),
  tool({
    name: 'read_mail',
    description: 'One message, with its body. Reading does not acknowledge it.',
    input: z.object({ id: z.int() }),
    readOnly: true,
    call: async (input, paddock) => brief(await paddock.insist((api) => api.mail.read(input))),
  }),
  tool({
    name: 'acknowledge_mail',
    description: 'Says that these messages have reached you. It does not say that their work is done: reply for that.',
    input: z.object({ ids: z.array(z.int()).min(1) }),
    call: async (input, paddock) => (await paddock.insist((api) => api.mail.acknowledge(input))).map(brief),
  }),
];
