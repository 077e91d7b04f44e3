import * as z from 'zod';
import { tool } from '../tool.ts';

const prompt = z
  .string()
  .optional()
  .describe('What you are told there, to go on with. Without it, you wait for the user.');

const WHAT_HAPPENS =
  'When your turn ends, this conversation resumes there. Uncommitted changes stay behind, and processes that you started end.';

const moving = ({ path }: { path: string }) => `You go on in ${path} once this turn has ended. End it now.`;

export const CHECKOUT_TOOLS = [
  tool({
    name: 'enter_checkout',
    description: `Moves you to a branch's own isolated checkout, which is made if there is none. ${WHAT_HAPPENS}`,
    input: z.object({
      branch: z.string(),
      base: z.string().optional().describe('What a new branch starts from. By default, your branch.'),
      prompt,
    }),
    call: (input, { api }) => api.agentTools.move(input).then(moving),
  }),
  tool({
    name: 'leave_checkout',
    description: `Moves you back to where you came from, or else to the main checkout. ${WHAT_HAPPENS}`,
    input: z.object({ prompt }),
    call: (input, { api }) => api.agentTools.move({ ...input, branch: null }).then(moving),
  }),
];
