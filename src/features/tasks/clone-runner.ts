import { join } from 'node:path';
import type { Launcher } from '../../launch/launcher.ts';
import type { LaunchRequest } from '../../launch/request.ts';
import type { Pane } from '../../panes/pane.ts';
import { findProgram } from '../../platform/programs.ts';
import type { TerminalMode } from '../../protocol/task.ts';
import { NO_NETWORK } from '../../sandboxes/network/policy.ts';
import type { SandboxRequest } from '../../sandboxes/sandboxes.ts';
import { shellJob } from '../checkouts/jobs.ts';
import { portVariables } from '../checkouts/setup.ts';
import type { Check } from '../merging/source.ts';
import type { Clones } from './clones.ts';
import { makeClone } from './make-clone.ts';
import { commandVariables } from './prompts.ts';
import type { TaskRecord } from './record.ts';
import { cwdOf } from './record.ts';
import type { Job, PaneRequest, TaskRunner } from './runner.ts';
import type { SandboxCopies } from './sandbox-copies.ts';
import type { SandboxSpecs } from './sandbox-specs.ts';
import { SHELL } from './sandbox-specs.ts';
import type { SandboxedAgents } from './sandboxed-agent.ts';

interface LineOptions extends Partial<Pick<Check, 'script' | 'purpose'>> {
  /** Its files have yet to get what is copied into them. */
  isFresh?: boolean;
}

/** Runs a task in a sandbox, in its private clone. */
export class CloneRunner implements TaskRunner {
  constructor(
    private readonly launcher: Launcher,
    private readonly clones: Clones,
    private readonly specs: SandboxSpecs,
    private readonly agents: SandboxedAgents,
    private readonly copies: SandboxCopies,
  ) {}

  async prepare(task: TaskRecord): Promise<void> {
    await this.clones.prepare(task);
    // Its base may have moved since it last ran.
    if ((task.enforced || task.head !== task.own.saved) && task.own.step === 'starting') await this.clones.update(task);
  }

  async start(task: TaskRecord, pane: PaneRequest): Promise<Pane> {
    const program = task.agent ? await this.agents.requestFor(task, task.agent) : await this.#commandOf(task);
    return this.launcher.launch({ ...pane, ...program, by: null, cwd: cwdOf(task), project: task.project });
  }

  async startShell(task: TaskRecord, pane: PaneRequest): Promise<Pane> {
    // The user may have come to mend whatever makes this fail.
    await this.clones.update(task).catch(() => {});
    const request = await this.specs.furnished(task, 'take-over');
    return this.launcher.launch(shellIn(task, request, 'take-over', pane));
  }

  async startJob(task: TaskRecord, { role, pane, line, ports }: Job): Promise<Pane> {
    const box = await this.specs.furnished(task, role);
    if (!ports) return this.#startLine(task, { role, pane, line }, box);
    const published = Array.from({ length: ports.count }, (_, index) => ports.first + index);
    const policy = { ...(box.policy ?? NO_NETWORK), published };
    return this.#startLine(
      task,
      { role, pane, line },
      { ...box, policy, env: { ...box.env, ...portVariables(ports) } },
    );
  }

  /** For a merge's check: in a clone of its own, since a sandbox cannot reach the project's repository. */
  async startCheck(task: TaskRecord, { commit, into, folder, pane, line, script, purpose }: Check): Promise<Pane> {
    const box = await this.specs.furnished(task, 'check');
    // As for a check on the host, `.git` is a file, so tools that walk the files do not walk the history.
    const [files, gitFolder] = [join(folder, 'files'), join(folder, 'git')];
    await makeClone(await this.clones.git(task), files, { branch: into, commit, gitFolder });
    const mounts = [
      ...box.mounts.filter(({ path }) => path !== task.files),
      { path: folder, writable: true, copied: true },
    ];
    const request = { ...box, mounts, workspace: undefined, cwd: join(files, task.own.inside) };
    return this.#startLine(task, { role: 'check', pane, line }, request, { isFresh: true, script, purpose });
  }

  async #startLine(
    task: TaskRecord,
    job: Job,
    box: SandboxRequest,
    { isFresh = job.role === 'setup', script = job.line, purpose }: LineOptions = {},
  ): Promise<Pane> {
    const { role, pane } = job;
    const { request, line } = isFresh
      ? await this.copies.before(task, pane, box, script)
      : { request: box, line: script };
    return this.launcher.launch({
      by: null,
      id: pane,
      cwd: request.cwd,
      project: task.project,
      ...shellJob(job.line, line),
      purpose,
      sandbox: { request, role, task: task.id },
    });
  }

  async #commandOf(task: TaskRecord): Promise<Partial<LaunchRequest>> {
    const box = await this.specs.furnished(task, 'agent');
    const programs = task.command.slice(0, 1).flatMap((name) => findProgram(name, box.hostEnv) ?? []);
    const request = { ...box, env: { ...box.env, ...commandVariables(task) }, programs };
    return { args: task.command, sandbox: { request, role: 'agent', task: task.id } };
  }
}

export const shellIn = (
  task: TaskRecord,
  request: SandboxRequest,
  role: TerminalMode,
  pane: PaneRequest,
): LaunchRequest => ({
  ...pane,
  by: null,
  cwd: request.cwd,
  project: task.project,
  args: SHELL,
  shownCommand: ['sh'],
  sandbox: { request, role, task: task.id },
});
