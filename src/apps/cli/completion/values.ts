import type { TrashEntry } from '../../../protocol/checkout.ts';
import type { Api } from '../../../protocol/contract/index.ts';
import type { AgentState, Pane } from '../../../protocol/pane.ts';
import type { TaskName } from '../../../protocol/task.ts';

export type Candidate = readonly [word: string, description?: string];

export interface Sources {
  /** Names by id. */
  agents(): Record<string, string>;
  /** Gives nothing if no server runs. */
  ask(question: (api: Api) => Promise<Candidate[]>): Promise<Candidate[]>;
}

type Values = 'files' | 'folders' | ((sources: Sources) => Candidate[] | Promise<Candidate[]>);

const fromServer =
  (question: (api: Api) => Promise<Candidate[]>): Values =>
  ({ ask }) =>
    ask(question);

const STATES: Record<AgentState, string> = {
  unknown: 'it has given no reliable signal',
  idle: 'ready for a prompt',
  working: 'a turn is running',
  blocked: 'it needs you',
  done: 'the turn finished',
  failed: 'the turn ended in an error',
  stalled: 'the turn makes no progress',
};

const agents: Values = (sources) => Object.entries(sources.agents());

const namesOfTask = ({ title, branch }: TaskName): Candidate[] => [
  [branch, title],
  [title, branch],
];

function namesOfPane({ name, label, agent, state, command, task }: Pane): Candidate[] {
  const about = [label !== name && label, ...(agent ? [agent, state] : [command[0]])].filter(Boolean).join(', ');
  return [[name, about], ...(task ? namesOfTask(task) : [])];
}

const panes = fromServer(async (api) => (await api.panes.list({})).flatMap(namesOfPane));
const tasks = fromServer(async (api) =>
  (await api.tasks.list({})).flatMap((task): Candidate[] => [[task.id, task.title], ...namesOfTask(task)]),
);
const inbox = fromServer(async (api) => {
  const [items, all] = await Promise.all([api.inbox.list({}), api.panes.list({})]);
  return [
    ...items.map(({ id, kind, text }): Candidate => [id, `${kind}: ${text}`]),
    ...all.filter(({ id }) => items.some(({ pane }) => pane === id)).flatMap(namesOfPane),
  ];
});
const removed = (kind: TrashEntry['kind']) =>
  fromServer(async (api) =>
    (await api.trash.list({}))
      .filter((entry) => entry.kind === kind)
      .map(({ id, branch, task, path }) => [branch ?? id, task?.title ?? path]),
  );
const branches = fromServer(async (api) =>
  (await api.checkouts.branches({ checkout: process.cwd() })).map((branch) => [branch]),
);
const checkouts = fromServer(async (api) =>
  (await api.checkouts.names({ checkout: process.cwd() })).flatMap(({ branch, path }) =>
    branch ? [[branch, path] as const] : [],
  ),
);
const hosts = fromServer(async (api) => (await api.hosts.list({})).map(({ name, target }) => [name, target]));
const recipients = fromServer(async (api) => {
  const [group, all] = await Promise.all([api.groups.find({ path: process.cwd() }), api.panes.list({})]);
  return [
    ['main'],
    ['user'],
    ...all.filter(({ id }) => group?.workers.includes(id)).map(({ name }): Candidate => [name]),
  ];
});

/** By the name of an option or an argument. One with its command's name before it comes first. */
export const VALUES: Record<string, Values> = {
  agent: agents,
  agents,
  pane: panes,
  panes,
  to: recipients,
  'answer id': inbox,
  'snooze id': inbox,
  answer: () => [['allow'], ['deny']],
  state: () => Object.entries(STATES),
  group: fromServer(async (api) => (await api.groups.list({})).map(({ id, main }) => [id, main?.cwd])),
  task: tasks,
  'restore task': removed('task'),
  'restore branch': removed('checkout'),
  cancel: fromServer(async (api) => (await api.prompts.list({})).map(({ id, text }) => [id, text])),
  host: hosts,
  'host[:dir]': hosts,
  device: fromServer(async (api) => (await api.devices.list({})).map(({ id, name }) => [id, name])),
  cert: 'files',
  'serve key': 'files',
  ca: 'files',
  base: branches,
  into: branches,
  worktree: branches,
  branch: checkouts,
  checkout: checkouts,
  cwd: 'folders',
  config: 'files',
  'ssh-config': 'files',
  paths: 'files',
  args: 'files',
};

/** Those that take several values with commas between. */
export const LISTS = ['agents', 'state', 'prompt pane'];
