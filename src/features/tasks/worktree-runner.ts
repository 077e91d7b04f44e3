import type { Agents } from '../../agents/agents.ts';
import type { Launcher } from '../../launch/launcher.ts';
import type { LaunchRequest } from '../../launch/request.ts';
import type { Pane } from '../../panes/pane.ts';
import { shellJob } from '../checkouts/jobs.ts';
import type { Setups } from '../checkouts/setup.ts';
import type { History } from '../history/history.ts';
import { commandVariables, promptFor } from './prompts.ts';
import type { TaskRecord } from './record.ts';
import type { TaskRecords } from './records.ts';
import type { Job, PaneRequest, TaskRunner } from './runner.ts';
import type { SandboxSpecs } from './sandbox-specs.ts';
import type { Prepared, WorktreeMaker } from './worktree-maker.ts';

/** Runs a task on the host, in its linked worktree, with the user's own home and sign-in. */
export class WorktreeRunner implements TaskRunner {
  constructor(
    private readonly launcher: Launcher,
    private readonly maker: WorktreeMaker,
    private readonly setups: Setups,
    private readonly specs: SandboxSpecs,
    private readonly history: History,
    private readonly agents: Agents,
    private readonly records: TaskRecords,
  ) {}

  async prepare({ id, project, branch, base, files, attended, enforced, own }: TaskRecord): Promise<Prepared> {
    // Once it has run, its agent knows its conversation by that path.
    const isFirstStart = own.step === 'starting' && !attended && !enforced;
    const movesTask = isFirstStart ? (files: string) => void this.records.note(id, { files }) : undefined;
    const wanted = { branch, batch: own.batch ?? undefined, task: { files, base }, movesTask };
    return this.maker.prepare({ checkout: project, env: await this.specs.env(id) }, wanted);
  }

  async start(task: TaskRecord, pane: PaneRequest): Promise<Pane> {
    const { limits, hostEnv } = await this.specs.kindOf(task);
    const program = task.agent
      ? await this.#agentOf(task, task.agent)
      : { args: task.command, env: { ...hostEnv, ...commandVariables(task) } };
    return this.#launch(task, { ...pane, ...program, ...(!task.attended && { task: task.id, limits }) });
  }

  startShell(task: TaskRecord, pane: PaneRequest): Promise<Pane> {
    return this.#launch(task, { ...pane, task: task.id });
  }

  async startJob(task: TaskRecord, { role, pane, line }: Job): Promise<Pane> {
    const { limits } = await this.specs.kindOf(task);
    const script = role === 'setup' ? this.setups.timed(task.project, line) : line;
    const request = { id: pane, task: task.id, ...shellJob(line, script), setup: undefined };
    return this.#launch(task, { ...request, ...(!task.attended && { limits }) });
  }

  async #agentOf(task: TaskRecord, agent: string): Promise<Partial<LaunchRequest>> {
    const { adapter } = this.agents.profile(agent);
    const { flags, model, conversation } = task.own;
    const continues = await this.history.continuationOf(adapter, conversation);
    const prompt = promptFor(task, continues ? 'resumed' : 'new');
    const isArgument = !continues && adapter.capabilities.firstPrompt;
    this.records.note(task.id, { own: { unsent: (!isArgument && prompt) || null } });
    return { agent, args: flags, model, continues, prompt: (isArgument && prompt) || undefined };
  }

  async #launch(task: TaskRecord, request: Partial<LaunchRequest>): Promise<Pane> {
    const { cwd, setup } = this.maker.startingPoint(task.files, task.own.inside, task.project);
    const env = { ...(request.env ?? (await this.specs.env(task.id))), PADDOCK_TASK: task.id };
    const pane = await this.launcher.launch({ setup, ...request, by: null, cwd, env });
    this.maker.noteStarted(cwd);
    return pane;
  }
}
