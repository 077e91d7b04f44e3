import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import type { Agents } from '../../agents/agents.ts';
import { lastingFlags } from '../../agents/own-flags.ts';
import { findProfile } from '../../agents/profiles.ts';
import { type FullLaunch, launch } from '../../launch/launcher.ts';
import type { Pane } from '../../panes/pane.ts';
import type { LastAgent, PaneRecord } from '../../panes/record.ts';
import { KeyedLock } from '../../platform/concurrency.ts';
import type { Table } from '../../platform/store.ts';
import type { Comeback, Restored } from '../../protocol/contract/restore.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import type { ClosedPane } from '../../protocol/state.ts';
import type { ResumeParts, Resumer } from './resume.ts';
import { TrailKeeper } from './trail.ts';

const REMEMBERED_CLOSED = 30;

type Closed = ClosedPane & Pick<PaneRecord, 'trail' | 'scheme'>;

export interface RestoreParts extends ResumeParts {
  agents: Agents;
  resumer: Resumer;
  feed: Feed;
  closed: Table<Closed>;
}

type Plan = Omit<Comeback, 'pane' | 'name'> & {
  request: Pick<FullLaunch, 'cwd'> & Partial<FullLaunch>;
  openIn?: string;
};

/** Brings back panes that the machine took with it when it went down, and ones that were closed. */
export class Restorer {
  readonly #locks = new KeyedLock();

  constructor(private readonly parts: RestoreParts) {
    const { agents, closed, feed } = parts;
    for (const { trail: _, scheme: __, ...pane } of closed.all()) feed.publish('closed', pane.id, pane);
    agents.on('watching', (agentPane) => {
      const { pane } = agentPane;
      new TrailKeeper(agentPane);
      pane.on('closed', () => this.#remember(pane));
    });
  }

  async plan(references?: string[]): Promise<Comeback[]> {
    const comebacks: Comeback[] = [];
    for (const { id, record } of this.#restorable(references)) {
      const { request: _, openIn: __, ...plan } = await this.#plan(record, false);
      comebacks.push({ pane: id, name: record.name, ...plan });
    }
    return comebacks;
  }

  /** One pane's failure stops no other, and leaves that pane on offer. */
  restore(references?: string[]): Promise<Restored[]> {
    return this.#locks.hold('', async () => {
      const results: Restored[] = [];
      for (const pane of this.#restorable(references)) {
        const { record } = pane;
        const { request, openIn: _, ...plan } = await this.#plan(record, false);
        const same = { workspace: record.workspace ?? undefined, scheme: record.scheme, private: record.private };
        const error = await launch(this.parts, { args: [], ...same, ...request, into: pane }).then(
          () => null,
          messageOf,
        );
        results.push({ pane: pane.id, name: record.name, ...plan, error });
      }
      return results;
    });
  }

  /** Leaves the panes as they are, and stops offering them. */
  decline(references?: string[]): void {
    for (const pane of this.#restorable(references))
      pane.change({ restorable: false, trail: { ...pane.record.trail, state: 'left' } });
  }

  /** By id or name, and by default the last that was closed. */
  reopen(reference: string | undefined): Promise<{ pane: Pane; notice: string | null }> {
    return this.#locks.hold('', async () => {
      const { closed, feed, panes } = this.parts;
      const wanted = reference?.toLowerCase();
      const record = closed.all().findLast(({ id, name }) => !wanted || id === wanted || name.toLowerCase() === wanted);
      if (!record)
        throw new PaddockError('not-found', `No pane ${reference ? `"${reference}" ` : ''}was closed lately.`);
      const { request, notice, openIn } = await this.#plan(record, true);
      const nameIsFree = !panes.all.some((pane) => pane.record.name.toLowerCase() === record.name.toLowerCase());
      const same = {
        scheme: record.scheme,
        private: false,
        name: nameIsFree ? record.name : undefined,
        workspace: feed.state.workspaces[record.workspace]?.id,
      };
      const pane = openIn ? panes.find(openIn) : await launch(this.parts, { args: [], ...same, ...request });
      this.#forget(record.id);
      return { pane, notice: openIn ? `That conversation is already open in ${pane.record.name}.` : notice };
    });
  }

  /** What goes on with an agent's conversation in another directory: in a copy, for one that cannot resume there. */
  async continuationIn(cwd: string, last: LastAgent): Promise<Plan['request']> {
    const { adapter, row, request } = await this.#recall(last);
    const how = adapter.movable?.includes('resume') ? 'resume' : 'fork';
    const args = row && !row.copyOnly && adapter[how]?.({ id: row.ownId, log: row.path, cwd });
    if (!args) throw new PaddockError('refused', 'No saved conversation of it was found.');
    return { ...request, cwd, continues: { args, conversation: how === 'resume' ? row.ownId : undefined } };
  }

  #restorable(references: string[] | undefined): Pane[] {
    const { panes } = this.parts;
    return (references?.map((reference) => panes.find(reference)) ?? panes.all).filter(
      ({ record }) => record.restorable,
    );
  }

  async #plan(
    { trail, cwd, workspace }: Pick<PaneRecord, 'trail' | 'cwd' | 'workspace'>,
    evenIfLeft: boolean,
  ): Promise<Plan> {
    const wanted = trail.directory ?? cwd;
    const project = this.parts.feed.state.workspaces[workspace ?? '']?.path ?? cwd;
    const directory = [wanted, cwd, project].find(existsSync) ?? homedir();
    const shell = (notice: string | null): Plan => ({
      agent: null,
      conversation: null,
      title: null,
      flags: [],
      cwd: directory,
      notice,
      request: { cwd: directory },
    });
    if (!trail.agent || (trail.agent.state === 'left' && !evenIfLeft))
      return shell(directory === wanted ? null : `${wanted} is gone, so the shell starts in ${directory}.`);
    try {
      return await this.#planAgent(trail.agent, shell);
    } catch (error) {
      return shell(`It becomes a shell. ${messageOf(error)}`);
    }
  }

  async #planAgent(last: LastAgent, shell: (notice: string) => Plan): Promise<Plan> {
    const { history, resumer, settings } = this.parts;
    const { id: agent, name, adapter } = findProfile(last.id, settings.user);
    // A CLI that Paddock does not know may do anything with its arguments.
    if (!adapter.resume) return shell(`It becomes a shell, as Paddock cannot resume ${name}.`);
    const { row, flags, request } = await this.#recall(last);
    if (!row || row.copyOnly) {
      if (!existsSync(last.cwd)) return shell(`It becomes a shell, as ${last.cwd} is gone.`);
      // A fork may be saved only with its first prompt.
      const forkOf = last.conversation === last.first ? last.forkOf : undefined;
      const original = forkOf ? await history.locate(adapter.id, { id: forkOf }) : null;
      if (original && !original.copyOnly && adapter.fork) {
        const args = adapter.fork({ id: original.ownId, log: original.path, cwd: last.cwd });
        return {
          agent,
          conversation: null,
          title: original.title,
          flags,
          cwd: last.cwd,
          notice: `It is forked again from ${original.id}, as ${name} had not saved the fork yet.`,
          request: { ...request, cwd: last.cwd, continues: { args, conversation: undefined, forkOf } },
        };
      }
      const notice = `${name} starts a new conversation, as no saved one of this pane was found.`;
      return {
        agent,
        conversation: null,
        title: null,
        flags,
        cwd: last.cwd,
        notice,
        request: { ...request, cwd: last.cwd },
      };
    }
    const openIn = history.describer()(row).pane;
    if (openIn) return { ...shell('It becomes a shell, as its conversation is open in another pane.'), openIn };
    const moved = adapter.movable?.includes('resume') && existsSync(last.cwd);
    const place = moved ? { cwd: last.cwd, notice: null } : await resumer.destination(row);
    if ('pane' in place)
      return shell(`It becomes a shell, as its checkout is gone. \`paddock resume ${row.id}\` can make that again.`);
    const continues = {
      args: adapter.resume({ id: row.ownId, log: row.path, cwd: place.cwd }),
      conversation: row.ownId,
    };
    return {
      agent,
      conversation: row.id,
      title: row.title,
      flags,
      ...place,
      request: { ...request, cwd: place.cwd, continues },
    };
  }

  /** An agent's saved conversation, and what of its launch still applies. */
  async #recall(last: LastAgent) {
    const { history, settings } = this.parts;
    const { id: agent, adapter } = findProfile(last.id, settings.user);
    history.homes.remember([{ agent, adapter: adapter.id, env: last.variables }]);
    const saved = async (id: string | null) => (id ? await history.locate(adapter.id, { id }) : null);
    const [row, first] = [await saved(last.conversation), await saved(last.first)];
    const opening = first ? (await history.page(first.id, 'start')).entries.flatMap(({ messages }) => messages) : [];
    const prompts = opening.filter(({ kind }) => kind === 'user' || kind === 'notice').map(({ text }) => text);
    // With no log to tell, a word with a space in it is more likely a prompt than not.
    const flags = lastingFlags(adapter, last.flags, first ? prompts : last.flags.filter((flag) => /\s/.test(flag)));
    return {
      adapter,
      row,
      flags,
      request: { agent, variables: last.variables, exactly: { flags, model: last.model } },
    };
  }

  #remember({ record }: Pane): void {
    const { closed, feed } = this.parts;
    const { id, name, workspace, cwd, trail, scheme, job, pid } = record;
    if (
      !workspace ||
      record.private ||
      record.sandbox ||
      record.plainHost ||
      pid === 0 ||
      (job === 'command' && !trail.agent)
    )
      return;
    const pane = {
      id,
      name,
      workspace,
      cwd: trail.directory ?? cwd,
      agent: trail.agent?.id ?? null,
      closedAt: new Date().toISOString(),
    };
    closed.putOrRetry(id, { ...pane, trail, scheme });
    feed.publish('closed', id, pane);
    const oldestFirst = Object.values(feed.state.closed).sort((a, b) => a.closedAt.localeCompare(b.closedAt));
    for (const old of oldestFirst.slice(0, -REMEMBERED_CLOSED)) this.#forget(old.id);
  }

  #forget(id: string): void {
    this.parts.closed.putOrRetry(id, null);
    this.parts.feed.publish('closed', id, null);
  }
}
