// From `paddock` to the terminal workspace. Only a group raises questions, and all are asked before anything is created.

import type { Client } from '../../../client/client.ts';
import { instancePaths } from '../../../platform/paths.ts';
import type { Api } from '../../../protocol/contract/index.ts';
import { messageOf, PaddockError } from '../../../protocol/errors.ts';
import { describeWithheld, type Group, hasEnded } from '../../../protocol/group.ts';
import { didYouMean } from '../../../protocol/suggest.ts';
import { Keymap } from '../../tui/keymap.ts';
import { Memory } from '../../tui/memory.ts';
import { type Departure, Tui } from '../../tui/tui.ts';
import { connect, incompatible, lastingClient } from '../connect.ts';
import { describeGrants, GRANTS_QUESTION } from '../grants.ts';
import { fromHome } from '../output.ts';
import { findProject, type Project } from './project.ts';
import { cancelled, Questions } from './questions.ts';
import { recoveryOf } from './recovery.ts';
import { offerRestore } from './restore.ts';
import { sourcesAround } from './sources.ts';

export interface OpenOptions {
  agent?: string;
  config?: string;
  new?: boolean;
  resume?: boolean;
  yes?: boolean;
}

interface Intent {
  start?: { how: 'first' | 'new' | 'resume'; agent?: string };
  /** The user's answer to the offer of `tui.control`, to be saved. */
  control?: 'auto' | 'manual';
  /** Why panes that the user wanted back were not restored. */
  unrestored?: string[];
}

async function chooseAgent(api: Api, project: Project, options: OpenOptions, questions: Questions): Promise<string> {
  const { agents, preferred } = await api.groups.choices(project);
  const named = (id: string) => agents.find((agent) => agent.id.toLowerCase() === id.toLowerCase());
  const wanted = options.agent ?? preferred?.id;
  let agent = wanted === undefined ? undefined : named(wanted);
  if (options.agent && !agent) {
    const all = await api.agents.list({});
    const known = all.find(({ id }) => id.toLowerCase() === options.agent?.toLowerCase());
    const advice =
      didYouMean(
        options.agent,
        all.map(({ id }) => id),
      ) || ' `paddock agents` lists them.';
    if (!known) throw new PaddockError('invalid', `There is no agent "${options.agent}".${advice}`);
    if (!known.path)
      throw new PaddockError('refused', `${known.name} is not installed. Install it, or name another agent.`);
    agent = known;
  }
  if (!agent) {
    throw new PaddockError(
      'refused',
      "No agent is on your login shell's PATH. Install one (`paddock agents` lists them), or start a shell with `paddock new`.",
    );
  }
  if (options.yes) return agent.id;

  if (!options.agent) {
    const usual = agent;
    const mark = (id: string) => (id === usual.id ? `  (default: ${preferred?.because})` : '');
    questions.say(
      'Choose the main agent:',
      '',
      ...agents.map(({ id, name }, index) => `  ${index + 1}  ${name}${mark(id)}`),
      '',
    );
    agent = await questions.ask(`Number, Enter for ${usual.name}, or q to cancel:`, (answer) =>
      answer === '' ? usual : (agents[Number(answer) - 1] ?? named(answer)),
    );
  }
  if (!(await questions.yesOrNo(`Start ${agent.name} in ${fromHome(project.path)}?`, true))) throw cancelled();
  return agent.id;
}

/** A main agent that has ended is started again only by a flag or an answer that says so. */
async function afterEnding(
  group: Group,
  options: OpenOptions,
  questions: Questions,
): Promise<'resume' | 'new' | 'open'> {
  if (options.resume) return 'resume';
  if (options.new) return 'new';
  if (options.yes) return 'open';
  const resumable = group.main?.resumable;
  questions.say(
    `${recoveryOf(group, {}).summary} It is not restarted unless you say so.`,
    '',
    ...(resumable ? ['  r  resume its conversation (--resume)'] : []),
    '  n  start a new main agent (--new)',
    '  o  open the workspace as it is',
    '',
  );
  return questions.ask('Letter, Enter to open it as it is, or q to cancel:', (answer) =>
    answer === 'r' && resumable ? 'resume' : answer === 'n' ? 'new' : /^o?$/.test(answer) ? 'open' : undefined,
  );
}

async function findIntent(
  client: Client,
  project: Project,
  options: OpenOptions,
  questions: Questions,
): Promise<Intent> {
  const { api } = client;
  const group = await api.groups.find(project);
  if (group?.main && !hasEnded(group.main)) return {};
  const how = group?.main ? await afterEnding(group, options, questions) : options.resume ? 'resume' : 'first';
  if (how === 'open') return {};
  if (how === 'resume' && !group?.main?.resumable)
    throw new PaddockError('refused', 'There is no conversation to resume. `paddock tui --new` starts a new one.');
  if (how === 'resume') return { start: { how } };

  const config = project.config ?? group?.config ?? undefined;
  const start: Intent['start'] = { how, agent: await chooseAgent(api, { ...project, config }, options, questions) };
  const { untrusted } = await api.groups.grants({ ...project, config });
  if (untrusted && !options.yes) {
    questions.say('', ...describeGrants(untrusted));
    if (await questions.yesOrNo(GRANTS_QUESTION, false))
      await api.groups.trust({ ...project, digest: untrusted.digest });
  }
  const { state } = client.getSnapshot();
  if (options.yes || state.settings.user?.tui.control) return { start };
  questions.say(
    '',
    `A group opens observing, with input off, and ${new Keymap(state).label('control')} takes control of a pane.`,
  );
  const auto = await questions.yesOrNo('Take control of a free pane whenever you select it, instead?', false);
  return { start, control: auto ? 'auto' : 'manual' };
}

async function askForGroup(client: Client, project: Project, options: OpenOptions): Promise<Intent> {
  const questions = new Questions();
  try {
    // A flag has already said what is wanted, and `--yes` must not restart what the user has not seen.
    const unrestored = options.yes || options.new || options.resume ? [] : await offerRestore(client.api, questions);
    return { unrestored, ...(await findIntent(client, project, options, questions)) };
  } finally {
    questions.close();
  }
}

/** Gives what to tell the user, once they have left. */
export async function openTui(options: OpenOptions): Promise<string> {
  const project = findProject(options.config);
  const client = lastingClient(await connect());
  await new Promise<void>((resolve) => client.subscribe(resolve));
  const { api } = client;
  const isForGroup = Object.values(options).some(Boolean) || (await api.groups.find(project))?.main;
  const { start, control, unrestored = [] } = isForGroup ? await askForGroup(client, project, options) : {};

  const { id: workspace } = await api.workspaces.open({ path: project.path });
  const unsaved = control && (await api.settings.set({ key: ['tui', 'control'], value: control }).catch(messageOf));
  const how = await new Promise<Departure>((resolve, reject) => {
    const tui = new Tui(
      sourcesAround(client),
      new Memory(instancePaths().tui),
      { workspace, startsGroup: !!start },
      resolve,
    );
    for (const failure of unrestored) tui.notices.fail(failure);
    if (unsaved) tui.notices.fail(`Your choice of control was not saved. ${unsaved}`);
    const record = tui.view.group?.record;
    const ignored = options.new || options.resume || (options.agent && options.agent.toLowerCase() !== record?.agent);
    if (!start && ignored && record && !hasEnded(record))
      tui.notices.fail(
        `The main agent is still running, so no other was started. ${tui.keys.label('new-worker')} starts a worker.`,
      );
    if (!start) return;
    const started = tui
      .scheme()
      .then((scheme) => api.groups.start({ ...start, workspace, scheme, config: project.config }));
    tui
      .unlessMovedOn(started, (group) => {
        tui.enter(workspace);
        if (group.withheld.length > 0) tui.notices.fail(describeWithheld(group));
      })
      .catch((error) => {
        reject(error);
        tui.leave('detached');
      });
  });
  if (how === 'incompatible') throw incompatible();
  return client.getSnapshot().status === 'online'
    ? 'Detached. Every pane keeps running, and `paddock` comes back to them.'
    : 'Detached. The server could not be reached: `paddock server status` says whether it runs.';
}
