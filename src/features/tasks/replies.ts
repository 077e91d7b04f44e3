import type { Checkout } from '../../git/checkout.ts';
import type { Launcher } from '../../launch/launcher.ts';
import type { LaunchRequest } from '../../launch/request.ts';
import type { Environment } from '../../platform/programs.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Authors, Receipt, Sender } from '../review/authors.ts';
import type { Dispatcher } from './dispatcher.ts';
import { whyNot } from './life.ts';
import type { Lives } from './lives.ts';
import type { TaskRecord, TaskRecords } from './record.ts';
import { CARRY_ON } from './runner.ts';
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
    if (task.checkout === 'worktree' && (pane !== undefined || (attended && command.length === 0))) {
      const refusal = text ? null : whyNot(task, 'retry');
      if (refusal) throw new PaddockError('refused', refusal);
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
