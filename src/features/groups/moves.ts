import { existsSync } from 'node:fs';
import type { AgentPane, Agents } from '../../agents/agents.ts';
import { type LauncherParts, launch } from '../../launch/launcher.ts';
import type { Pane } from '../../panes/pane.ts';
import type { LastAgent, Move } from '../../panes/record.ts';
import { inMainCheckout } from '../../platform/project.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import { printable } from '../../protocol/text.ts';
import type { WorktreeMaker } from '../checkouts/worktree-maker.ts';
import type { Restorer } from '../history/restore.ts';
import type { Prompts } from '../prompts/prompts.ts';

/** An agent says that its turn has ended a moment before its log has the last of it. */
const FLUSH_MS = 1000;

export interface MovesParts extends LauncherParts {
  agents: Agents;
  prompts: Prompts;
  worktreeMaker: WorktreeMaker;
  restorer: Restorer;
  feed: Feed;
}

interface Wish {
  branch: string | null;
  base?: string | undefined;
  prompt?: string | undefined;
}

/** Takes an agent that asked for it to another checkout, in the same pane and conversation, once its turn has ended. */
export class Moves {
  readonly #underWay = new WeakSet<Pane>();

  /** The panes of earlier servers must have been adopted. */
  constructor(private readonly parts: MovesParts) {
    const follow = (agentPane: AgentPane) => {
      agentPane.tracker.on('changed', () => this.#check(agentPane));
      this.#check(agentPane);
    };
    for (const pane of parts.panes.all) follow(parts.agents.of(pane));
    parts.agents.on('watching', follow);
  }

  /** Makes the checkout now, so that the agent hears of any failure. */
  async request(pane: Pane, { branch, base, prompt }: Wish): Promise<string> {
    const { agents, worktreeMaker } = this.parts;
    const { tracker } = agents.find(pane.id);
    const { cwd, job, sandbox, movedFrom, move } = pane.record;
    const { adapter } = tracker;
    if (sandbox) throw new PaddockError('refused', 'You are in a sandbox, with a clone and a branch of your own.');
    if (job !== 'agent' || !adapter || !pane.record.workspace)
      throw new PaddockError('refused', 'Only an agent that Paddock started can move, and not one typed into a shell.');
    if (!adapter.movable?.length)
      throw new PaddockError('refused', `${adapter.name} cannot continue a conversation in another directory.`);
    if (pane.record.private) throw new PaddockError('refused', 'A private pane keeps too little to be started again.');

    const back = { cwd: [movedFrom, inMainCheckout(cwd)].find((path) => path && existsSync(path)), setup: undefined };
    const env = pane.environment;
    const { cwd: to, setup } =
      branch === null ? back : await worktreeMaker.prepare({ checkout: cwd, env }, { branch, base });
    if (!to || to === cwd) {
      pane.change({ move: undefined });
      if (!move) throw new PaddockError('refused', `You are in ${branch ? 'that' : 'the main'} checkout already.`);
      return cwd;
    }
    pane.change({ move: { to, prompt, setup: setup ?? (move?.to === to ? move.setup : undefined) } });
    this.#check(agents.of(pane));
    return to;
  }

  #isDue({ pane: { record, closed }, tracker }: AgentPane): boolean {
    if (!record.move || closed || record.stopping || record.paused) return false;
    const over = ['idle', 'done', 'failed'].includes(tracker.verdict?.state ?? '');
    // Ending the agent would lose a draft.
    return !!record.move.leaving || (over && tracker.followed.draft.length === 0);
  }

  #check(agentPane: AgentPane): void {
    const { pane } = agentPane;
    const { move, job } = pane.record;
    if (move && !move.leaving && job !== 'agent') pane.change({ move: undefined });
    if (!this.#isDue(agentPane) || this.#underWay.has(pane)) return;
    this.#underWay.add(pane);
    setTimeout(async () => {
      if (this.#isDue(agentPane)) await this.#move(agentPane).catch((error) => this.#fail(pane, error));
      this.#underWay.delete(pane);
    }, FLUSH_MS);
  }

  async #move(agentPane: AgentPane): Promise<void> {
    const { panes, restorer, prompts } = this.parts;
    const { pane } = agentPane;
    const { workspace, scheme, cwd, trail, movedFrom } = pane.record;
    const move = pane.record.move as Move;
    const leaving = move.leaving ?? (trail.agent as LastAgent);
    // The last server may have died after it had started the agent there.
    if (!pane.running || cwd !== move.to) {
      const request = await restorer.continuationIn(move.to, leaving);
      if (!this.#isDue(agentPane)) return;
      const env = pane.running ? pane.environment : undefined;
      const origin = move.leaving ? movedFrom : (movedFrom ?? cwd);
      pane.change({ move: { ...move, leaving }, movedFrom: origin === move.to ? undefined : origin });
      await panes.end(pane);
      await launch(this.parts, {
        ...request,
        args: [],
        workspace: workspace ?? undefined,
        scheme,
        private: false,
        env,
        into: pane,
        setup: move.setup,
      });
    }
    this.parts.worktreeMaker.noteStarted(move.to);
    prompts.handOver(agentPane, leaving.since, move.prompt);
    pane.change({ move: undefined });
    agentPane.tracker.commit();
  }

  #fail(pane: Pane, error: unknown): void {
    if (pane.closed) return;
    const { move, name } = pane.record;
    const stranded = !pane.running;
    pane.change({
      move: undefined,
      ...(stranded && { restorable: true, trail: { state: 'running', agent: move?.leaving } }),
    });
    const next = stranded ? '`paddock restore` brings it back where it was.' : 'It goes on where it was.';
    const id = `move ${pane.id}`;
    this.parts.feed.report(id, printable(`${name} could not move to ${move?.to}. ${messageOf(error)} ${next}`));
    const withdraw = () => this.parts.feed.report(id, null);
    pane.once('typed', withdraw).once('started', withdraw).once('closed', withdraw);
  }
}
