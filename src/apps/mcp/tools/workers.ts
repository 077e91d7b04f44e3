import * as z from 'zod';
import { hasCode, PaddockError } from '../../../protocol/errors.ts';
import { countdown, timeout, tool } from '../tool.ts';

const worker = z.string().describe("The worker's name or id.");

/** Neither a start nor a prompt is ever sent twice. */
function explainUncertainty(error: unknown): never {
  if (!hasCode(error, 'disconnected')) throw error;
  throw new PaddockError(
    'disconnected',
    'Paddock restarted before it confirmed this. Look whether it happened before you repeat it.',
  );
}

export const WORKER_TOOLS = [
  tool({
    name: 'start_worker',
    description:
      "Starts another agent in a pane of its own, within the group's grants. Only a group's main agent may. " +
      'The worker knows nothing of your conversation. Give it a branch if it will change files.',
    input: z.object({
      agent: z.string().describe('Such as claude or codex.'),
      prompt: z.string().optional().describe('Its first prompt.'),
      name: z.string().optional(),
      model: z.string().optional(),
      branch: z
        .string()
        .optional()
        .describe("Starts it in that branch's own checkout, which is made if there is none."),
      base: z.string().optional().describe('What a new branch starts from.'),
      memory_mb: z.int().optional().describe('What it reserves. By default, as much as you.'),
    }),
    call: ({ memory_mb: memoryMb, ...order }, { api }) =>
      api.agentTools.startWorker({ ...order, memoryMb }).catch(explainUncertainty),
  }),
  tool({
    name: 'prompt_worker',
    description:
      'Submits a prompt to a worker. While it is busy or blocked, or the user is typing there, the prompt is queued.',
    input: z.object({ worker, prompt: z.string() }),
    async call({ worker: pane, prompt }, { api }) {
      const { waiting } = await api.agentTools.prompt({ pane, prompt }).catch(explainUncertainty);
      return waiting ? `Queued, since ${waiting}. Do not send it again.` : 'Its turn has started.';
    },
  }),
  tool({
    name: 'wait_for_worker',
    description:
      'Waits until a worker has finished all its prompts, has failed or exited, or is blocked on the user. ' +
      'Gives its state and its last reply. `settled` is false if the time ran out.',
    input: z.object({ worker, timeout }),
    readOnly: true,
    call({ worker: pane, timeout }, paddock) {
      const left = countdown(timeout);
      return paddock.insist((api) => api.agentTools.wait({ pane, seconds: left() }));
    },
  }),
  tool({
    name: 'stop_worker',
    description: 'Ends a worker that you started, and frees its reservation. Its checkout and its conversation stay.',
    input: z.object({ worker }),
    async call({ worker: pane }, { api }) {
      await api.agentTools.stopWorker({ pane }).catch(explainUncertainty);
      return 'Stopped.';
    },
  }),
];
