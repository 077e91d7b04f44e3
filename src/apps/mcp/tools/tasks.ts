import * as z from 'zod';
import { countdown, timeout, tool } from '../tool.ts';

export const TASK_TOOLS = [
  tool({
    name: 'queue_task',
    description:
      'Queues separate work for another agent, on a branch of its own. It knows nothing of your conversation. The user reviews and merges the result.',
    input: z.object({
      prompt: z.string(),
      agent: z.string().optional().describe('Such as claude or codex. By default, the same as you.'),
      model: z.string().optional(),
      after: z.array(z.string()).optional().describe('Tasks that must be merged before it starts.'),
    }),
    call(input, paddock) {
      const key = crypto.randomUUID();
      return paddock.insist((api) => api.agentTools.queueTask({ ...input, key }));
    },
  }),
  tool({
    name: 'check_task',
    description: "Runs the project's check in a task's checkout, and gives its state and the end of its output.",
    input: z.object({ task: z.string().optional().describe('By default, the one that you work in.'), timeout }),
    async call({ task, timeout }, paddock) {
      const left = countdown(timeout);
      const check = await paddock.insist((api) => api.agentTools.checkTask({ task, seconds: left() }));
      return check ? { state: check.state, output: check.summary } : 'It is still running.';
    },
  }),
];
