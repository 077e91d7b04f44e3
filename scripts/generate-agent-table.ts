// docs/reference/agent-support.md, from the adapters.

import { type Adapter, EVERY_STATE } from '../src/agents/adapter.ts';
import { ADAPTERS } from '../src/agents/adapters.ts';
import type { Answer } from '../src/protocol/inbox.ts';

export const PAGE = new URL('../docs/reference/agent-support.md', import.meta.url);

const ANSWERS: Record<Answer['type'], string> = {
  allow: 'allow',
  'allow-conversation': 'allow for the conversation',
  deny: 'deny',
  option: 'an option',
  text: 'text',
};

const yes = (holds: unknown) => (holds ? 'yes' : 'no');

function table(columns: Record<string, (adapter: Adapter) => string>): string {
  const rows = [
    ['Agent', ...Object.keys(columns)],
    ['---', ...Object.keys(columns).map(() => '---')],
    ...ADAPTERS.map((adapter) => [adapter.name, ...Object.values(columns).map((cell) => cell(adapter))]),
  ];
  return rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

const supported = table({
  Id: ({ id }) => `\`${id}\``,
  Tested: ({ tested }) => tested ?? 'from documentation only',
  States: ({ capabilities: { states } }) => (states.length === EVERY_STATE.length ? 'all' : states.join(', ')),
  Answers: ({ capabilities }) => capabilities.answers.map((type) => ANSWERS[type]).join(', ') || 'in the pane',
  'Takes a model': ({ capabilities }) => yes(capabilities.modelFlag),
  'Lists models': ({ listModels }) => yes(listModels),
  Integration: ({ integration }) => (integration ? 'optional' : 'none needed'),
});

const offered = table({
  History: ({ reader }) => yes(reader),
  Resume: ({ resume }) => yes(resume),
  Fork: ({ fork }) => yes(fork),
  Quota: ({ askQuota }) => yes(askQuota),
  'Takes an MCP server for one launch': ({ addMcp }) => yes(addMcp),
  'One-shot runs': ({ oneShot }) => yes(oneShot),
});

const inTasks = table({
  '`sandbox login` runs': ({ command, login }) =>
    login ? `\`${[command, ...login.args, ...(login.usually ?? [])].join(' ')}\`` : 'nothing: it needs a key',
});

export const page = `<!-- Generated from the adapters by \`npm run docs\`. -->

# Agent support

## What Paddock does with each agent

${supported}

The tests drive the version under "Tested" against a mock model. An agent that is "from documentation only" has never
been run with Paddock: its adapter is tested on events written from its documentation and others' reports.
"States" are those of [Agents](agents.md#states), with the integration (\`paddock integrate ID\`) where there is one.
The notes below say which cases an agent gives no signal for.

## In tasks

${inTasks}

[Sandboxes](sandboxes.md#agents-in-a-sandbox) says what each takes from your settings. Only Codex's sign-in is tested, against a stand-in
for its service.

## Conversations, quota and tools

${offered}

## Signals and limits

${ADAPTERS.map(({ name, notes = '' }) => `### ${name}\n\n${notes.replace(/\n +/g, '\n')}`).join('\n\n')}
`;
