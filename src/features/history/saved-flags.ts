import type { Adapter } from '../../agents/adapter.ts';
import type { LastAgent } from '../../agents/last-agent.ts';
import { lastingFlags } from '../../agents/own-flags.ts';
import type { Profile } from '../../agents/profiles.ts';
import type { AgentFlags, FlagsMemory } from '../../launch/request.ts';
import { trailOf } from '../../launch/trail.ts';
import type { Panes } from '../../panes/panes.ts';
import type { Table } from '../../platform/store.ts';
import type { History } from './history.ts';

/** Enough for a year of conversations, at the rate that people go back to them. */
const REMEMBERED = 10_000;

/** How a conversation's agent was last started. */
export type SavedLaunch = Pick<LastAgent, 'id' | 'flags' | 'model' | 'first'>;

/** Remembers the flags of each conversation, so that it keeps them however and whenever it is continued. */
export class SavedFlags implements FlagsMemory {
  constructor(
    private readonly table: Table<SavedLaunch>,
    private readonly history: History,
    panes: Panes,
  ) {
    panes.on('added', (pane) => {
      if (pane.record.private || pane.record.sandbox) return;
      let last: LastAgent | undefined;
      const follow = () => {
        const { agent } = trailOf(pane);
        if (agent && agent !== last) this.remember(agent, { isNewest: agent.state === 'running' });
        last = agent;
      };
      pane.on('changed', follow);
    });
  }

  remember({ id, conversation, flags, model, first }: LastAgent, { isNewest }: { isNewest: boolean }): void {
    if (!conversation) return;
    const [known, launch] = [this.table.get(conversation), { id, flags, model, first }];
    if (known && (!isNewest || JSON.stringify(known) === JSON.stringify(launch))) return;
    this.table.putOrRetry(conversation, launch);
    if (!known) this.table.trim(REMEMBERED);
  }

  async of({ id, adapter }: Profile, conversation: string): Promise<AgentFlags | undefined> {
    const saved = this.table.get(conversation);
    return saved?.id === id ? this.lasting(adapter, saved) : undefined;
  }

  /** Those of a launch that still apply when its conversation goes on. */
  async lasting(adapter: Adapter, { flags, model, first: id }: SavedLaunch): Promise<AgentFlags> {
    const first = id && flags.length > 0 ? await this.history.locate(adapter.id, { id }) : null;
    const opening = first
      ? (await this.history.page(first.id, 'start')).entries.flatMap(({ messages }) => messages)
      : [];
    const prompts = opening.filter(({ kind }) => kind === 'user' || kind === 'notice').map(({ text }) => text);
    // With no log to tell, a word with a space in it is more likely a prompt than not.
    return { flags: lastingFlags(adapter, flags, first ? prompts : flags.filter((flag) => /\s/.test(flag))), model };
  }
}
