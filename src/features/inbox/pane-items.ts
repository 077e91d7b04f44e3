import type { AgentPane, Agents } from '../../agents/agents.ts';
import { branchAt } from '../../git/checkout.ts';
import { directoryOf } from '../../launch/trail.ts';
import { PaneNote } from '../../panes/note.ts';
import type { Pane } from '../../panes/pane.ts';
import type { Panes } from '../../panes/panes.ts';
import type { Feed } from '../../protocol/feed.ts';
import type { InboxItem } from '../../protocol/inbox.ts';
import { isRequest } from '../../protocol/inbox.ts';
import type { Prompts } from '../prompts/prompts.ts';
import type { Inbox } from './inbox.ts';
import { itemOf, itemOfNotice } from './pane-item.ts';
import { PaneNotice } from './pane-notice.ts';
import { ScreenExcerpt } from './screen-excerpt.ts';

const MUTED = new PaneNote<boolean>('muted');

/** Keeps each pane's item in the inbox. */
export class PaneItems {
  readonly #excerpts = new WeakMap<Pane, ScreenExcerpt>();
  readonly #notices = new WeakMap<Pane, PaneNotice>();

  constructor(
    private readonly inbox: Inbox,
    private readonly panes: Panes,
    private readonly agents: Agents,
    private readonly prompts: Prompts,
    private readonly feed: Feed,
  ) {
    agents.on('watching', (agentPane) => this.#follow(agentPane));
    inbox.on('listing', () => {
      for (const { id } of panes.all) this.#excerpts.get(agents.find(id).pane)?.flush();
    });
  }

  seen(reference: string): void {
    this.#notices.get(this.panes.find(reference))?.clear();
    this.agents.seen(reference);
  }

  mute(reference: string, muted: boolean): void {
    const pane = this.panes.find(reference);
    pane.mark({ muted });
    MUTED.set(pane, muted);
  }

  #follow(agentPane: AgentPane): void {
    const { pane, tracker } = agentPane;
    // Finding the branch reads the disk, so that is done once for an item.
    let placed: { key: string; where: InboxItem['where'] } | undefined;
    const whereOf = ({ id }: InboxItem) => {
      const key = `${id} ${pane.marks.task?.branch}`;
      if (placed?.key !== key) placed = { key, where: this.#whereIs(pane) };
      return placed.where;
    };
    const notice = new PaneNotice(pane);
    this.#notices.set(pane, notice);
    const refresh = () => {
      const holdup = this.prompts.holdupIn(agentPane);
      const ofState = pane.closed ? null : itemOf(agentPane, holdup);
      // An agent notifies of the requests and results that it also reports.
      if (ofState || pane.marks.spokenFor) queueMicrotask(() => pane.closed || notice.clear());
      const isNews = !ofState && !pane.closed && !pane.marks.spokenFor;
      const item = isNews && notice.current ? itemOfNotice(pane, notice.current) : ofState;
      const isOnScreen = item && (isRequest(item) ? !item.text : item.kind === 'unsent' && holdup?.needsLook);
      const rows = excerpt.follow(isOnScreen ? item.id : null);
      const text = [item?.text, isOnScreen && rows].filter(Boolean).join('\n\n');
      this.inbox.post(pane.id, item && { ...item, text, where: whereOf(item) }, () => this.seen(pane.id));
    };
    const excerpt = new ScreenExcerpt(pane, refresh);
    this.#excerpts.set(pane, excerpt);
    pane.mark({ muted: MUTED.of(pane) ?? false });
    tracker.on('changed', refresh);
    pane.on('recorded', refresh).on('marked', refresh);
    pane.on('closed', () => this.inbox.withdraw(pane.id));
    refresh();
  }

  #whereIs(pane: Pane): InboxItem['where'] {
    const { workspace: id, sandbox, plainHost } = pane.record;
    const workspace = id && this.feed.state.workspaces[id];
    if (!workspace) return null;
    const checkedOut = sandbox || plainHost ? null : branchAt(directoryOf(pane));
    return { workspace: workspace.name, branch: checkedOut ?? pane.marks.task?.branch ?? null };
  }
}
