import { node } from '../installation.ts';
import { SLOW_COMMAND } from '../markers.ts';
import { generateContent } from '../protocols/generate-content.ts';
import { TITLE } from '../protocols/wire.ts';

export const gemini = {
  id: 'gemini',
  package: '@google/gemini-cli',
  version: '0.72.0',
  runtime: node,
  entry: '@google/gemini-cli/bundle/gemini.js',
  setup: ({ url, key, project }) => ({
    env: { GEMINI_API_KEY: key, GOOGLE_GEMINI_BASE_URL: url },
    files: {
      '.gemini/settings.json': {
        security: { auth: { selectedType: 'gemini-api-key' } },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        // A named model, because the default asks a routing model about each prompt first.
        model: { name: 'gemini-2.5-flash' },
      },
      '.gemini/trustedFolders.json': { [project]: 'TRUST_FOLDER' },
      '.gemini/policies/slow-tool.toml': `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "${SLOW_COMMAND}"\ndecision = "allow"\npriority = 100\n`,
    },
  }),
  protocol: generateContent,
  injected: /^\s*<(session|hook)_context>/,
  sideReply: (body) => (body.tools?.length ? undefined : { text: TITLE }),
  tools: {
    shell: (command) => ({ name: 'run_shell_command', input: { command } }),
    ask: (question) => ({ name: 'ask_user', input: { questions: [{ ...question, type: 'choice' }] } }),
    delegate: (prompt) => [{ name: 'invoke_agent', input: { agent_name: 'generalist', prompt } }],
    report: (response) => ({ name: 'complete_task', input: { result: { response } } }),
  },
};
