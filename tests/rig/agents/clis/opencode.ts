import { SLOW_COMMAND } from '../markers.ts';
import { chat } from '../protocols/chat.ts';
import { TITLE } from '../protocols/wire.ts';

// The platform package of `opencode-ai`, which would otherwise bring every variant of the binary for this processor.
const platformPackage = `opencode-linux-${process.arch}`;

export const opencode = {
  id: 'opencode',
  package: platformPackage,
  version: '1.19.5',
  entry: `${platformPackage}/bin/opencode`,
  setup: ({ url, key }) => ({
    // With a plugin configured, OpenCode waits on an npm install that cannot succeed offline.
    env: {
      MOCK_API_KEY: key,
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      npm_config_fetch_retries: '0',
    },
    files: {
      '.config/opencode/opencode.json': {
        model: 'mock/mock-model',
        permission: { bash: { '*': 'ask', [SLOW_COMMAND]: 'allow' } },
        provider: {
          mock: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: '{env:MOCK_API_KEY}' },
            models: { 'mock-model': { limit: { context: 100_000, output: 4000 } } },
          },
        },
      },
    },
  }),
  protocol: chat,
  injected: /^\s*<system-reminder>/,
  sideReply: (body) => (body.tools?.length ? undefined : { text: TITLE }),
  tools: {
    shell: (command) => ({ name: 'bash', input: { command, description: 'Run the command' } }),
    ask: (question) => ({ name: 'question', input: { questions: [question] } }),
    delegate: (prompt) => [
      { name: 'task', input: { subagent_type: 'general', description: 'Count the files', prompt } },
    ],
  },
};
