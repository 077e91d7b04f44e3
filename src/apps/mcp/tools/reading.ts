import * as z from 'zod';
import { tool } from '../tool.ts';

const pane = z.string().describe('A pane\'s name or id, or "main".');

export const READING_TOOLS = [
  tool({
    name: 'workspace_context',
    description: "This workspace's root, your checkout and branch, its group's grants, and every pane with its state.",
    input: z.object({}),
    readOnly: true,
    call: (_, paddock) => paddock.insist((api) => api.agentTools.context({ path: process.cwd() })),
  }),
  tool({
    name: 'list_tasks',
    description:
      "This workspace's tasks, each with its status, its check, the size of its diff and its agent's last words.",
    input: z.object({}),
    readOnly: true,
    call: (_, paddock) => paddock.insist((api) => api.agentTools.tasks({ path: process.cwd() })),
  }),
  tool({
    name: 'read_screen',
    description: 'What a pane of this workspace shows now, as plain text.',
    input: z.object({ pane }),
    readOnly: true,
    call: async (input, paddock) =>
      (await paddock.insist((api) => api.agentTools.screen({ ...input, path: process.cwd() }))).text,
  }),
  tool({
    name: 'read_last_reply',
    description: 'The last reply of the agent in a pane of this workspace.',
    input: z.object({ pane }),
    readOnly: true,
    async call(input, paddock) {
      const { reply } = await paddock.insist((api) => api.agentTools.lastReply({ ...input, path: process.cwd() }));
      return reply ?? 'It has not replied yet.';
    },
  }),
  tool({
    name: 'search_history',
    description:
      "Searches all agents' saved conversations in this workspace for words, identifiers or paths. Newest first.",
    input: z.object({ query: z.string(), limit: z.int().min(1).max(50).optional() }),
    readOnly: true,
    async call(input, paddock) {
      const hits = await paddock.insist((api) => api.agentTools.search({ ...input, path: process.cwd() }));
      return hits.map(({ id, agent, title, updatedAt, excerpts }) => ({
        id,
        agent,
        title,
        updatedAt,
        excerpts: excerpts.map(({ text }) => text),
      }));
    },
  }),
];
