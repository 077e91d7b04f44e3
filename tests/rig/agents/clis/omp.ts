import { bun } from '../installation.ts';
import { SLOW_COMMAND, subagentDone } from '../markers.ts';
import { chat } from '../protocols/chat.ts';
import { TITLE } from '../protocols/wire.ts';

const version = '18.2.3';

export const omp = {
  id: 'omp',
  package: '@oh-my-pi/pi-coding-agent',
  version,
  // Of its optional packages only the native addon is needed. The rest are a gigabyte of speech and embedding runtimes.
  npmArguments: ['--omit=optional', `@oh-my-pi/pi-natives-linux-${process.arch}@${version}`],
  runtime: bun,
  entry: '@oh-my-pi/pi-coding-agent/dist/cli.js',
  setup: ({ url, key }) => ({
    env: { OMP_SKIP_SETUP: '1', MOCK_API_KEY: key },
    // JSON is valid YAML.
    files: {
      '.omp/agent/models.yml': {
        providers: {
          mock: {
            baseUrl: `${url}/v1`,
            api: 'openai-completions',
            apiKey: 'MOCK_API_KEY',
            models: [{ id: 'mock-model', contextWindow: 100_000, maxTokens: 4000 }],
          },
        },
      },
      '.omp/agent/config.yml': {
        modelRoles: { default: 'mock/mock-model' },
        // Otherwise it picks up the keys that are meant for the other CLIs.
        enabledModels: ['mock/mock-model'],
        startup: { checkUpdate: false },
        tools: { approvalMode: 'always-ask', approval: { task: 'allow' } },
        bash: { patterns: [{ match: SLOW_COMMAND, approval: 'allow' }] },
      },
    },
  }),
  protocol: chat,
  injected: /^\s*<system-reminder>/,
  wrapper: /^<attachment>\n([\s\S]*)\n<\/attachment>$/,
  sideReply(body, prompt) {
    if (prompt.startsWith('<system-notice>')) return subagentDone;
    if (!body.tools?.length) return { text: `<title>${TITLE}</title>` };
  },
  tools: {
    shell: (command) => ({ name: 'bash', input: { command } }),
    ask: ({ question, options }) => ({ name: 'ask', input: { questions: [{ id: 'colour', question, options }] } }),
    delegate: (task) => [
      { name: 'task', input: { context: 'A scratch project', tasks: [{ name: 'Count', agent: 'task', task }] } },
    ],
    report: (data) => ({ name: 'yield', input: { data } }),
  },
};
