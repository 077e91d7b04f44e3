import { node } from '../installation.ts';
import { SLOW_COMMAND } from '../markers.ts';
import { chat } from '../protocols/chat.ts';
import { SUMMARY } from '../protocols/wire.ts';

// Pi has neither approvals nor a question tool. Its users add them with an extension, and so does the rig.
const extension = `export default function (pi) {
  pi.on('tool_call', async ({ toolName, input }, { ui }) => {
    if (toolName !== 'bash' || input.command === '${SLOW_COMMAND}') return;
    if (!(await ui.confirm('Run this command?', input.command))) return { block: true, reason: 'Refused' };
  });
  pi.registerTool({
    name: 'ask',
    label: 'Ask',
    description: 'Ask the user a question',
    parameters: { type: 'object', properties: { question: { type: 'string' }, labels: { type: 'array' } } },
    async execute(_id, { question, labels }, _signal, _onUpdate, { ui }) {
      return { content: [{ type: 'text', text: (await ui.select(question, labels)) ?? 'No answer' }] };
    },
  });
}
`;

export const pi = {
  id: 'pi',
  package: '@earendil-works/pi-coding-agent',
  version: '1.11.0',
  runtime: node,
  entry: '@earendil-works/pi-coding-agent/dist/bundle/cli.js',
  setup: ({ url, key }) => ({
    env: { PI_OFFLINE: '1', MOCK_API_KEY: key },
    files: {
      '.pi/agent/models.json': {
        providers: {
          mock: {
            baseUrl: `${url}/v1`,
            api: 'openai-completions',
            apiKey: '$MOCK_API_KEY',
            models: [{ id: 'mock-model', contextWindow: 100_000, maxTokens: 4000 }],
          },
        },
      },
      '.pi/agent/settings.json': { defaultProvider: 'mock', defaultModel: 'mock-model' },
      '.pi/agent/extensions/dialogs.ts': extension,
    },
  }),
  protocol: chat,
  sideReply: (body) => (body.tools?.length ? undefined : { text: SUMMARY }),
  tools: {
    shell: (command) => ({ name: 'bash', input: { command } }),
    ask: ({ question, options }) => ({ name: 'ask', input: { question, labels: options.map(({ label }) => label) } }),
  },
};
