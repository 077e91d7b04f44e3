// What the mock model says. A marker in the latest prompt picks a list of steps, and each tool result moves on one step.
// A step is a `failure`, or any of `text`, `hold` (more text, kept back until released) and `call`, sent in that order.
// Claude Code never asks about a read-only command, so give `@@run` and `@@twice` commands that write.

export const SLOW_COMMAND = 'sleep 30';
const SUBAGENT_TASK = '@@subagent-task Count the files';
const QUESTION = {
  question: 'Which colour?',
  header: 'Colour',
  options: [
    { label: 'Red', description: 'A warm colour' },
    { label: 'Blue', description: 'A cool colour' },
  ],
};

const say = (text) => ({ text: `Mock reply: ${text}` });
export const subagentDone = say('the subagent is done');
const runEach = (commands, { tools, body }) => [
  ...commands.map((command) => ({ call: tools.shell(command.trim(), body) })),
  say('the tool call is over'),
];

const markers = {
  hold: () => [{ text: 'Thinking it over.\n\n', hold: 'Mock reply: released' }],
  'says-yes': () => [{ text: 'Shall I push? Say yes\n\n', hold: 'Mock reply: released' }],
  run: (turn) => runEach([turn.argument], turn),
  twice: (turn) => runEach(turn.argument.split(';;'), turn),
  'slow-tool': ({ tools }) => [{ call: tools.shell(SLOW_COMMAND) }, say('the slow tool is over')],
  question: ({ tools, results }) => [
    { call: tools.ask(QUESTION) },
    say(`you chose ${results[0]?.match(/Red|Blue/) ?? 'nothing'}`),
  ],
  // Its argument is a JSON list of [tool, input] for Paddock's MCP server. The last result is what it says.
  paddock: ({ argument, tools, results }) => [
    ...JSON.parse(argument).map(([name, input]) => ({ call: tools.paddock(name, input) })),
    say(results.at(-1)),
  ],
  error: () => [{ failure: 'error' }],
  quota: () => [{ failure: 'quota' }],
  subagent: ({ tools }) => [
    ...tools.delegate(SUBAGENT_TASK).map((call) => ({ call })),
    say('the subagent has the task'),
  ],
  'subagent-runs': ({ argument, tools }) => [
    ...tools.delegate(`@@run ${argument}`).map((call) => ({ call })),
    say('the subagent has the task'),
  ],
  'subagent-task': ({ tools }) => [
    { text: 'Counting.\n\n', hold: 'There are three files.', call: tools.report?.('There are three files.') },
    say('counted'),
  ],
};

export const isSubagentTask = (prompt) => prompt.includes(SUBAGENT_TASK);

export function nextStep({ prompt, results, tools, body }) {
  const [, name, argument] = prompt.match(/@@([a-z-]+) ?(.*)/) ?? [];
  const steps = markers[name]?.({ argument, tools, results, body }) ?? [say(prompt.split('\n')[0])];
  return steps[Math.min(results.length, steps.length - 1)];
}
