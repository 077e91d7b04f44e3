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
    env: {
      MOCK_API_KEY: key,
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      // With a plugin configured, OpenCode waits on an npm install that cannot succeed offline.
      npm_config_fetch_retries: '0',
    },
    files: {
      // With these it takes that install for done, as after a first start, and does not spend seconds on loading npm.
      '.config/opencode/node_modules/.package-lock.json': {},
      '.config/opencode/package-lock.json': { packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } },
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
