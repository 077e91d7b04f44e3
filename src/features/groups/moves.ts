import { existsSync } from 'node:fs';
import type { AgentPane, Agents } from '../../agents/agents.ts';
import type { LastAgent } from '../../agents/last-agent.ts';
import type { Move } from '../../agents/move.ts';
import { MOVE } from '../../agents/move.ts';
import type { Launcher } from '../../launch/launcher.ts';
import { TRAIL, trailOf } from '../../launch/trail.ts';
import { PaneNote } from '../../panes/note.ts';
import type { Pane } from '../../panes/pane.ts';
import type { Panes } from '../../panes/panes.ts';
import { inMainCheckout } from '../../platform/project.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import { isAtRest } from '../../protocol/pane.ts';
import { printable } from '../../protocol/text.ts';
import type { Prompts } from '../prompts/prompts.ts';
import type { RestorePlans } from '../restore/plans.ts';
import type { WorktreeTasks } from '../tasks/worktree-tasks.ts';

/** An agent says that its turn has ended a moment before its log has the last of it. */
const FLUSH_MS = 1000;

/** Where a pane's agent was before it moved. */
const MOVED_FROM = new PaneNote<string>('movedFrom');

interface Wish {
  branch: string | null;
  base?: string | undefined;
  prompt?: string | undefined;
}

/** Takes an agent that asked for it to another checkout, in the same pane and conversation, once its turn has ended. */
export class Moves {
  readonly #underWay = new WeakSet<Pane>();

  constructor(
    private readonly launcher: Launcher,
    private readonly worktrees: WorktreeTasks,
    private readonly plans: RestorePlans,
    private readonly panes: Panes,
    private readonly agents: Agents,
    private readonly prompts: Prompts,
    private readonly feed: Feed,
  ) {
    agents.on('watching', (agentPane) => agentPane.tracker.on('changed', () => this.#check(agentPane)));
  }

  /** Goes on with those that an earlier server had begun. */
  start(): void {
    for (const pane of this.panes.all) this.#check(this.agents.of(pane));
  }

  /** Makes the checkout now, so that the agent hears of any failure. */
  async request(pane: Pane, { branch, base, prompt }: Wish): Promise<string> {
    const { agents, worktrees } = this;
    const { tracker } = agents.find(pane.id);
    const { cwd, job, sandbox, task } = pane.record;
    const [move, movedFrom] = [MOVE.of(pane), MOVED_FROM.of(pane)];
    const { adapter } = tracker;
    if (sandbox) throw new PaddockError('refused', 'You are in a sandbox, with a clone and a branch of your own.');
    if (task) throw new PaddockError('refused', 'You are in a queued task, with a checkout and a branch of your own.');
    if (job !== 'agent' || !adapter || !pane.record.workspace)
      throw new PaddockError('refused', 'Only an agent that Paddock started can move, and not one typed into a shell.');
    if (!adapter.movable?.length)
      throw new PaddockError('refused', `${adapter.name} cannot continue a conversation in another directory.`);
    if (pane.record.private) throw new PaddockError('refused', 'A private pane keeps too little to be started again.');

    const back = { cwd: [movedFrom, inMainCheckout(cwd)].find((path) => path && existsSync(path)), setup: undefined };
    const env = pane.environment;
    const { cwd: to, setup } = branch === null ? back : await worktrees.open({ checkout: cwd, env }, { branch, base });
    if (!to || to === cwd) {
      MOVE.set(pane, undefined);
      if (!move) throw new PaddockError('refused', `You are in ${branch ? 'that' : 'the main'} checkout already.`);
      return cwd;
    }
    MOVE.set(pane, { to, prompt, setup: setup ?? (move?.to === to ? move.setup : undefined) });
    this.#check(agents.of(pane));
    return to;
  }

  #isDue({ pane, tracker }: AgentPane): boolean {
    const move = MOVE.of(pane);
    if (!move || pane.closed || pane.record.stopping || pane.record.paused) return false;
    // Ending the agent would lose a draft.
    return !!move.leaving || (isAtRest(tracker.verdict?.state) && tracker.followed.draft.length === 0);
  }

  #check(agentPane: AgentPane): void {
    const { pane } = agentPane;
    const move = MOVE.of(pane);
    if (move && !move.leaving && pane.record.job !== 'agent') MOVE.set(pane, undefined);
    if (!this.#isDue(agentPane) || this.#underWay.has(pane)) return;
    this.#underWay.add(pane);
    setTimeout(async () => {
      if (this.#isDue(agentPane)) await this.#move(agentPane).catch((error) => this.#fail(pane, error));
      this.#underWay.delete(pane);
    }, FLUSH_MS);
  }

  async #move(agentPane: AgentPane): Promise<void> {
    const { panes, plans, prompts } = this;
    const { pane } = agentPane;
    const { workspace, scheme, cwd } = pane.record;
    const [move, movedFrom] = [MOVE.of(pane) as Move, MOVED_FROM.of(pane)];
    const leaving = move.leaving ?? (trailOf(pane).agent as LastAgent);
    // The last server may have died after it had started the agent there.
    if (!pane.running || cwd !== move.to) {
      const request = await plans.continuationIn(move.to, leaving);
      if (!this.#isDue(agentPane)) return;
      const env = pane.running ? pane.environment : undefined;
      const origin = move.leaving ? movedFrom : (movedFrom ?? cwd);
      MOVED_FROM.set(pane, origin === move.to ? undefined : origin);
      MOVE.set(pane, { ...move, leaving });
      await panes.end(pane);
      await this.launcher.launch({
        ...request,
        by: null,
        workspace: workspace ?? undefined,
        scheme,
        env,
        into: pane,
        setup: move.setup,
      });
    }
    this.worktrees.noteStarted(move.to);
    prompts.handOver(agentPane, leaving.since, move.prompt);
    MOVE.set(pane, undefined);
    agentPane.tracker.commit();
  }

  #fail(pane: Pane, error: unknown): void {
    if (pane.closed) return;
    const [move, { name }] = [MOVE.of(pane), pane.record];
    const stranded = !pane.running;
    if (stranded) {
      pane.change({ restorable: true });
      TRAIL.set(pane, { state: 'running', agent: move?.leaving });
    }
    MOVE.set(pane, undefined);
    const next = stranded ? '`paddock restore` brings it back where it was.' : 'It goes on where it was.';
    const id = `move ${pane.id}`;
    this.feed.report(id, printable(`${name} could not move to ${move?.to}. ${messageOf(error)} ${next}`));
    const withdraw = () => this.feed.report(id, null);
    pane.once('typed', withdraw).once('started', withdraw).once('closed', withdraw);
  }
}
