import { readFileSync, writeFileSync } from 'node:fs';
import { brotliDecompressSync } from 'node:zlib';
import { stringify } from 'smol-toml';
import { SLOW_COMMAND, subagentDone } from '../markers.ts';
import { chat } from '../protocols/chat.ts';
import { TITLE, textOf } from '../protocols/wire.ts';

export const grok = {
  id: 'grok',
  package: '@xai-official/grok',
  version: '1.0.41',
  entry: `@xai-official/grok-linux-${process.arch}/bin/grok`,
  // The package's own launcher would unpack the binary again in every scratch home directory.
  unpack: (entry) => writeFileSync(entry, brotliDecompressSync(readFileSync(`${entry}.br`)), { mode: 0o755 }),
  setup: ({ url, key }) => ({
    env: { MOCK_API_KEY: key },
    files: {
      '.grok/config.toml': stringify({
        cli: { auto_update: false, use_leader: false },
        models: { default: 'mock-model', rate_limit_retry_threshold: 1 },
        model: {
          'mock-model': {
            model: 'mock-model',
            base_url: `${url}/v1`,
            env_key: 'MOCK_API_KEY',
            api_backend: 'chat_completions',
            context_window: 100_000,
          },
        },
        // Grok runs `touch` unasked, and an ask rule beats an allow rule, so this one steps around the slow command.
        permission: { ask: [`Bash([!${SLOW_COMMAND[0]}]*)`], allow: [`Bash(${SLOW_COMMAND})`] },
      }),
    },
  }),
  protocol: chat,
  injected: /^\s*<system-reminder>/,
  wrapper: /<user_query>\n([\s\S]*)\n<\/user_query>/,
  sideReply({ tool_choice, tools, messages }) {
    const latest = textOf(messages.at(-1).content);
    if (tool_choice?.function?.name === 'session_title')
      return { call: { name: 'session_title', input: { session_title: TITLE } } };
    if (/^<system-reminder>(Generate a session title|Write an ultra-short)/.test(latest)) return { text: TITLE };
    // Grok offers this reply as the user's next prompt.
    if (!tools?.length) return { text: 'NONE' };
    if (/^<system-reminder>[\s\S]*background subagent completed/.test(latest)) return subagentDone;
  },
  tools: {
    shell: (command) => ({ name: 'run_terminal_command', input: { command, description: 'Run the command' } }),
    ask: ({ question, options }) => ({ name: 'ask_user_question', input: { questions: [{ question, options }] } }),
    delegate: (prompt) => [{ name: 'spawn_subagent', input: { description: 'Count the files', prompt } }],
  },
};
