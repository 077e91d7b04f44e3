import { stringify } from 'smol-toml';
import { node } from '../installation.ts';
import { SLOW_COMMAND } from '../markers.ts';
import { responses } from '../protocols/responses.ts';
import { SUMMARY, TITLE } from '../protocols/wire.ts';

// Codex hands a running tool back to the model after ten seconds unless the call asks for longer.
const PATIENCE_MS = 600_000;

/** Codex tells the model when it may not ask, and rejects a command that asks all the same. */
const mayAsk = (body) =>
  !JSON.stringify(body).split('<permissions instructions>').at(-1).includes('Approval policy is currently never');

function shell(cmd, body = {}) {
  const escalation =
    cmd === SLOW_COMMAND || !mayAsk(body)
      ? {}
      : { sandbox_permissions: 'require_escalated', justification: 'Run the command?' };
  const options = JSON.stringify({ cmd, yield_time_ms: PATIENCE_MS, ...escalation });
  return {
    name: 'exec',
    input: `// @exec: {"yield_time_ms": ${PATIENCE_MS}}\ntext(await tools.exec_command(${options}))`,
  };
}

export const codex = {
  id: 'codex',
  package: '@openai/codex',
  version: '0.177.4',
  runtime: node,
  entry: '@openai/codex/bin/codex.js',
  setup: ({ url, key, project }) => ({
    env: { MOCK_API_KEY: key },
    files: {
      '.codex/config.toml': stringify({
        model_provider: 'mock',
        approval_policy: 'on-request',
        check_for_update_on_startup: false,
        suppress_unstable_features_warning: true,
        // The daemon would copy 400 MB into the home directory and outlive the test.
        features: { daemon_auto_start: false, default_mode_request_user_input: true },
        analytics: { enabled: false },
        model_providers: {
          mock: { name: 'mock', base_url: `${url}/v1`, env_key: 'MOCK_API_KEY', wire_api: 'responses' },
        },
        projects: { [project]: { trust_level: 'trusted' } },
      }),
    },
  }),
  protocol: responses,
  injected: /^(<(environment_context|turn_aborted)>|# AGENTS\.md instructions|Message Type: FINAL_ANSWER)/,
  sideReply(body, prompt) {
    if (prompt.includes('CONTEXT CHECKPOINT COMPACTION')) return { text: SUMMARY };
    if (body.text?.format) return { text: JSON.stringify({ title: TITLE }) };
  },
  tools: {
    shell,
    paddock: (name, input) => ({
      name: 'exec',
      input: `text(await tools.mcp__paddock__${name}(${JSON.stringify(input)}))`,
    }),
    ask: (question) => ({ name: 'request_user_input', input: { questions: [{ id: 'colour', ...question }] } }),
    delegate: (message) => [
      {
        namespace: 'collaboration',
        name: 'spawn_agent',
        input: { task_name: `count_${Date.now()}`, fork_turns: 'none', message },
      },
      { namespace: 'collaboration', name: 'wait_agent', input: { timeout_ms: PATIENCE_MS } },
    ],
  },
};
