import type { Caller } from '../../panes/control.ts';
import type { Pane } from '../../panes/pane.ts';
import type { Panes } from '../../panes/panes.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { isIn, panesIn } from '../checkouts/occupants.ts';
import type { CheckoutRef, Located, Repositories } from '../checkouts/repositories.ts';
import type { History } from '../history/history.ts';
import type { Prompts } from '../prompts/prompts.ts';
import type { Resumer } from '../restore/resumer.ts';

/** A connection that sends a prompt. `agentPane` is the pane whose agent it is, if it is not the user's. */
export type Sender = Caller & { signal: AbortSignal; agentPane: Pane | null };

/** `ticket` is that of a prompt that has to wait. With no pane, a task holds the text. */
export interface Receipt {
  pane: Pane | null;
  ticket: string | null;
}

/** Reaches the agent that has written what is in a checkout. */
export class Authors {
  constructor(
    private readonly repositories: Repositories,
    private readonly panes: Panes,
    private readonly prompts: Prompts,
    private readonly history: History,
    private readonly resumer: Resumer,
  ) {}

  /** Queues a prompt for the agent that works there, or for the one in `pane`. With none, the last one is resumed. */
  async tell(
    place: CheckoutRef,
    { text, pane: named }: { text: string; pane: string | undefined },
    sender: Sender,
  ): Promise<Receipt & { pane: Pane }> {
    const located = await this.repositories.locate(place);
    const pane = named ? this.panes.find(named) : await this.#authorIn(located, sender.agentPane);
    const request = {
      pane: pane.id,
      bytes: Buffer.from(text),
      queue: true,
      afterReset: false,
      force: false,
      take: false,
    };
    const { ticket, queued } = await this.prompts.submit(sender, request, sender.signal);
    return { pane, ticket: queued ? ticket : null };
  }

  async #authorIn({ checkout: { path }, all }: Located, by: Pane | null): Promise<Pane> {
    const { panes, history, resumer } = this;
    const [running, ...others] = panesIn(panes, path, all).filter((pane) => pane.currentInfo().agent !== null);
    if (running && others.length === 0) return running;
    if (running) {
      const names = [running, ...others].map(({ record }) => record.name).join(', ');
      throw new PaddockError('invalid', `Several agents work in that checkout: ${names}. Name the pane.`);
    }
    const { conversations } = await history.list({ path, wait: 'listed' });
    const last = conversations.find(({ cwd, copyOnly }) => cwd && !copyOnly && isIn(path, all, cwd));
    const resumed =
      last && (await resumer.resume({ conversation: last.id, fork: false, recreate: false, scheme: 'dark' }, by));
    if (!resumed?.pane)
      throw new PaddockError(
        'refused',
        `No agent works in ${path}, and none has a conversation there. Start one first.`,
      );
    return panes.find(resumed.pane.id);
  }
}
