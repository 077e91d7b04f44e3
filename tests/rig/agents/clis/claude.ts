import { SLOW_COMMAND, subagentDone } from '../markers.ts';
import { messages } from '../protocols/messages.ts';
import { SUMMARY, TITLE } from '../protocols/wire.ts';

export const claude = {
  id: 'claude',
  package: '@anthropic-ai/claude-code',
  version: '2.1.358',
  entry: `@anthropic-ai/claude-code-linux-${process.arch}/claude`,
  setup: ({ url, key, project }) => ({
    // Claude Code reads quota headers only with a subscription token, not with an API key.
    env: { ANTHROPIC_BASE_URL: url, CLAUDE_CODE_OAUTH_TOKEN: key, DISABLE_AUTOUPDATER: '1' },
    files: {
      '.claude.json': {
        hasCompletedOnboarding: true,
        hasSeenAutoDefaultNudge: true,
        projects: { [project]: { hasTrustDialogAccepted: true } },
      },
      '.claude/settings.json': { permissions: { defaultMode: 'default', allow: [`Bash(${SLOW_COMMAND})`] } },
    },
  }),
  protocol: messages,
  injected: /^\s*(<system-reminder>(?![\s\S]*<task-notification>)|\[Request interrupted)/,
  sideReply(body, prompt) {
    if (prompt.includes('<task-notification>')) return subagentDone;
    if (prompt.startsWith('CRITICAL: Respond with TEXT ONLY')) return { text: SUMMARY };
    if (body.output_config?.format) return { text: JSON.stringify({ title: TITLE }) };
    if (!body.tools?.length) return { text: TITLE };
  },
  tools: {
    shell: (command) => ({ name: 'Bash', input: { command, description: 'Run the command' } }),
    ask: (question) => ({ name: 'AskUserQuestion', input: { questions: [{ ...question, multiSelect: false }] } }),
    paddock: (name, input) => ({ name: `mcp__paddock__${name}`, input }),
    delegate: (prompt) => [{ name: 'Agent', input: { description: 'Count the files', prompt } }],
  },
};
