import type { Checkout } from '../../git/checkout.ts';
import type { Launcher } from '../../launch/launcher.ts';
import type { LaunchRequest } from '../../launch/request.ts';
import type { Environment } from '../../platform/programs.ts';
import type { Authors, Receipt, Sender } from '../review/authors.ts';
import { assertMay } from './actions.ts';
import type { Dispatcher } from './dispatcher.ts';
import type { Lives } from './lives.ts';
import { CARRY_ON, failurePrompt } from './prompts.ts';
import type { TaskRecord } from './record.ts';
import type { TaskRecords } from './records.ts';
import type { SandboxSpecs } from './sandbox-specs.ts';

export interface Reply {
  /** Without one, the task simply goes on. */
  text: string | undefined;
  env?: Environment | undefined;
  /** Which agent, if several work in its worktree. */
  pane?: string | undefined;
}

/** Sends a task's agent or command back to work. */
export class TaskReplies {
  constructor(
    private readonly records: TaskRecords,
    private readonly lives: Lives,
    private readonly dispatcher: Dispatcher,
    private readonly launcher: Launcher,
    private readonly authors: Authors,
    private readonly specs: SandboxSpecs,
  ) {}

  /** An attended task's agent gets a prompt, which gives a receipt. Any other task holds the text, and runs again. */
  async send(task: TaskRecord, { text, env, pane }: Reply, caller: Sender): Promise<Receipt> {
    const { lives, dispatcher, specs } = this;
    const { id, attended, command } = task;
    specs.remember(id, env);
    if (!text && task.status === 'queued' && task.waiting) {
      await lives.apply(id, { type: 'hurried' });
      return { pane: null, ticket: null };
    }
    if (task.checkout === 'worktree' && (pane !== undefined || (attended && command.length === 0))) {
      if (!text) assertMay(task, 'retry');
      return this.authors.tell({ checkout: task.files, env }, { text: text ?? CARRY_ON, pane }, caller);
    }
    const request = { by: caller.agentPane, cwd: task.project, agent: task.agent ?? undefined, replaces: task.pane };
    await this.launcher.admit<LaunchRequest, void>(request, async ({ grant }) => {
      if (!grant) return void (await lives.locked(id, () => lives.apply(id, { type: 'replied', text })));
      // The run waits for the lock, so it is awaited outside that.
      const { run } = await lives.locked(id, async () => {
        lives.store(id, { type: 'replied', text });
        return { run: dispatcher.run(id, { grant }) };
      });
      await run;
    });
    return { pane: null, ticket: null };
  }

  /** Sends it its failed check, its conflict, and what its pull request asks for. */
  async fix(task: TaskRecord, env: Environment | undefined, caller: Sender): Promise<Receipt> {
    assertMay(task, 'fix');
    const receipt = await this.send(task, { text: failurePrompt(task) ?? undefined, env }, caller);
    this.lives.store(task.id, { type: 'feedback-sent' });
    return receipt;
  }

  /** For whoever has written what is in a checkout. An attended task's command is run again only by the task's name. */
  async sendToCheckout(checkout: Checkout, reply: Reply & { text: string }, caller: Sender): Promise<Receipt> {
    const task = this.records.withWorktree(checkout.path);
    if (task && !task.attended) return this.send(task, reply, caller);
    return this.authors.tell(
      { checkout: checkout.path, env: reply.env },
      { text: reply.text, pane: reply.pane },
      caller,
    );
  }

  cancel(id: string): Promise<TaskRecord> {
    this.dispatcher.interrupt(id);
    return this.lives.locked(id, () => this.lives.apply(id, { type: 'cancelled' }));
  }
}
