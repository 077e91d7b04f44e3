import type { AgentPane, Agents } from '../../agents/agents.ts';
import type { Summaries } from '../../git/summary.ts';
import type { Workspaces } from '../../launch/workspaces.ts';
import { readText } from '../../panes/observe.ts';
import type { Pane } from '../../panes/pane.ts';
import type { Panes } from '../../panes/panes.ts';
import { checkoutRoot } from '../../platform/project.ts';
import type { PaneSummary, WorkspaceContext } from '../../protocol/contract/agent-tools.ts';
import type { Hit } from '../../protocol/conversation.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { foldName } from '../../protocol/names.ts';
import type { History } from '../history/history.ts';
import type { TaskRecords } from '../tasks/records.ts';
import { findAmong } from './names.ts';
import type { GroupRecords } from './records.ts';

/** A caller in a pane, or outside any in a directory. */
export interface Asker {
  pane: Pane | undefined;
  path?: string | undefined;
}

/** What an agent may see. It sees its own workspace, and from a sandbox only its group. */
export class AgentTools {
  constructor(
    private readonly records: GroupRecords,
    private readonly panes: Panes,
    private readonly agents: Agents,
    private readonly history: History,
    private readonly workspaces: Workspaces,
    private readonly summaries: Summaries,
    private readonly tasks: TaskRecords,
  ) {}

  async context(asker: Asker): Promise<WorkspaceContext> {
    const { records, summaries } = this;
    const { root, workspace, directory } = this.placeOf(asker);
    const task = this.tasks.get(asker.pane?.record.sandbox?.task);
    const group = records.in(workspace);
    return {
      root,
      checkout: task?.files ?? checkoutRoot(directory),
      branch: task?.branch ?? (await summaries.of(directory))?.branch ?? null,
      you: asker.pane ? this.summaryOf(asker.pane) : null,
      group: group ? { id: group.id, grants: group.grants, paused: group.paused } : null,
      panes: this.#visibleTo(asker).map((pane) => this.summaryOf(pane)),
    };
  }

  screen(asker: Asker, reference: string): Promise<string> {
    return readText(this.find(asker, reference), false);
  }

  lastReply(asker: Asker, reference: string): Promise<string | null> {
    return this.replyOf(this.agents.find(this.find(asker, reference).id));
  }

  async search(asker: Asker, query: string, limit: number): Promise<Hit[]> {
    if (asker.pane?.record.sandbox)
      throw new PaddockError('refused', "The user's history is out of a sandbox's reach.");
    return (await this.history.search({ path: this.placeOf(asker).root, wait: 'indexed', query, limit })).hits;
  }

  async replyOf({ pane, tracker: { verdict, tracked } }: AgentPane): Promise<string | null> {
    const { history } = this;
    if (verdict?.state === 'blocked' || verdict?.state === 'failed') return verdict.message;
    // What was reported is newer than what the log has yet.
    const reported = tracked.ending?.message ?? tracked.said;
    const conversation = reported ? null : await history.ofPane(pane.id);
    const entries = conversation ? (await history.page(conversation, 'end')).entries : [];
    const logged = entries.flatMap(({ messages }) => messages).findLast(({ kind }) => kind === 'assistant');
    return reported ?? logged?.text ?? verdict?.message ?? null;
  }

  placeOf({ pane, path }: Asker): { root: string; workspace: string | undefined; directory: string } {
    const { workspaces } = this;
    if (pane) {
      const { workspace, cwd } = pane.record;
      if (!workspace) throw new PaddockError('refused', 'An assistant belongs to no workspace.');
      return { root: workspaces.get(workspace).path, workspace, directory: cwd };
    }
    if (!path) throw new PaddockError('invalid', 'Outside a pane, give the path of a directory.');
    return { root: workspaces.rootFor(path), workspace: workspaces.at(path)?.id, directory: path };
  }

  #visibleTo(asker: Asker): Pane[] {
    const { panes, records } = this;
    const { workspace } = this.placeOf(asker);
    const confined = !!asker.pane?.record.sandbox;
    return panes.all.filter(
      (pane) => pane.record.workspace === workspace && !pane.record.private && (!confined || records.roleOf(pane)),
    );
  }

  find(asker: Asker, reference: string): Pane {
    const visible = this.#visibleTo(asker);
    const main =
      foldName(reference) === 'main' ? visible.find((other) => this.records.roleOf(other) === 'main') : undefined;
    const pane = main ?? findAmong(visible, reference);
    if (pane) return pane;
    const names = visible.map(({ record }) => record.name).join(', ');
    throw new PaddockError('not-found', `There is no pane "${reference}" here.${names && ` There are: ${names}.`}`);
  }

  summaryOf(pane: Pane): PaneSummary {
    const { id, name, task, agent, state, reason, cwd, exitCode, killedForMemory } = pane.currentInfo();
    return { id, name, task, role: this.records.roleOf(pane), agent, state, reason, cwd, exitCode, killedForMemory };
  }
}
