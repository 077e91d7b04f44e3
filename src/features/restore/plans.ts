// Works out how a pane that has gone would come back.

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import type { Adapter } from '../../agents/adapter.ts';
import type { LastAgent } from '../../agents/last-agent.ts';
import { findProfile } from '../../agents/profiles.ts';
import type { Continuation, LaunchRequest } from '../../launch/request.ts';
import type { Trail } from '../../launch/trail.ts';
import type { Settings } from '../../platform/config/settings.ts';
import type { Comeback } from '../../protocol/contract/restore.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import type { History } from '../history/history.ts';
import { continuing } from '../history/history.ts';
import type { PinnedRow } from '../history/indexing/index.ts';
import type { SavedFlags } from '../history/saved-flags.ts';
import type { Resumer } from './resumer.ts';

export type Plan = Omit<Comeback, 'pane' | 'name' | 'label'> & {
  request: Omit<LaunchRequest, 'by'>;
  /** The pane that has its conversation open. */
  openIn?: string;
};

/** Where a pane was, and what ran in it. `project` is the path of its workspace, if that is open. */
export interface Past {
  trail: Trail;
  cwd: string;
  project: string | undefined;
}

export class RestorePlans {
  constructor(
    private readonly history: History,
    private readonly flags: SavedFlags,
    private readonly resumer: Resumer,
    private readonly settings: Settings,
  ) {}

  async of({ trail, cwd, project = cwd }: Past, { evenIfLeft = false } = {}): Promise<Plan> {
    const wanted = trail.directory ?? cwd;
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
      return await this.#ofAgent(trail.agent, shell);
    } catch (error) {
      return shell(`It becomes a shell. ${messageOf(error)}`);
    }
  }

  /** What goes on with an agent's conversation in a directory. By default that is another, so a copy for one that cannot resume there. */
  async continuationIn(cwd: string, last: LastAgent, chosen?: Continuation['how']): Promise<Plan['request']> {
    const { adapter, row, request } = await this.#recall(last);
    if (!row) throw new PaddockError('refused', 'No saved conversation of it was found.');
    const how = chosen ?? (adapter.movable?.includes('resume') ? 'resume' : 'fork');
    return { ...request, cwd, continues: { ...continuing(row, how), variables: last.variables } };
  }

  /** Like that, for an agent that resumes where it was. The index is asked only if its log is no longer where it was `saved`. */
  async resumptionIn(cwd: string, last: LastAgent, saved?: { id: string; log: string }): Promise<Plan['request']> {
    if (!saved || !existsSync(saved.log)) return this.continuationIn(cwd, last, 'resume');
    const { request } = await this.#requestFor(last);
    return { ...request, cwd, continues: { ...saved, how: 'resume', variables: last.variables } };
  }

  async #ofAgent(last: LastAgent, shell: (notice: string) => Plan): Promise<Plan> {
    const { history, resumer, settings } = this;
    const { id: agent, name, adapter } = findProfile(last.id, settings.user);
    // A CLI that Paddock does not know may do anything with its arguments.
    if (!adapter.resume) return shell(`It becomes a shell, as Paddock cannot resume ${name}.`);
    const { row, request } = await this.#recall(last);
    const planIn = (
      cwd: string,
      notice: string | null,
      from?: PinnedRow,
      how: Continuation['how'] = 'resume',
    ): Plan => ({
      agent,
      conversation: from && how === 'resume' ? from.id : null,
      title: from?.title ?? null,
      flags: request.flags.flags,
      cwd,
      notice,
      request: { ...request, cwd, continues: from && { ...continuing(from, how), variables: last.variables } },
    });
    if (!row) {
      if (!existsSync(last.cwd)) return shell(`It becomes a shell, as ${last.cwd} is gone.`);
      // A fork may be saved only with its first prompt.
      const original =
        last.conversation === last.first && adapter.fork ? await this.#saved(adapter, last.forkOf) : null;
      return original
        ? planIn(
            last.cwd,
            `It is forked again from ${original.id}, as ${name} had not saved the fork yet.`,
            original,
            'fork',
          )
        : planIn(last.cwd, `${name} starts a new conversation, as no saved one of this pane was found.`);
    }
    const openIn = history.describer()(row).pane;
    if (openIn) return { ...shell('It becomes a shell, as its conversation is open in another pane.'), openIn };
    const moved = adapter.movable?.includes('resume') && existsSync(last.cwd);
    const place = moved ? { cwd: last.cwd, notice: null } : await resumer.destination(row);
    if ('pane' in place)
      return shell(`It becomes a shell, as its checkout is gone. \`paddock resume ${row.id}\` can make that again.`);
    return planIn(place.cwd, place.notice, row);
  }

  /** An agent's saved conversation, and what of its launch still applies. */
  async #requestFor(last: LastAgent) {
    const { id: agent, adapter } = findProfile(last.id, this.settings.user);
    this.history.homes.remember([{ agent, adapter: adapter.id, env: last.variables }]);
    return { adapter, request: { agent, variables: last.variables, flags: await this.flags.lasting(adapter, last) } };
  }

  async #recall(last: LastAgent) {
    const { adapter, request } = await this.#requestFor(last);
    return { adapter, request, row: await this.#saved(adapter, last.conversation) };
  }

  /** A pinned copy cannot be continued. */
  async #saved(adapter: Adapter, id: string | null | undefined): Promise<PinnedRow | null> {
    const row = id ? await this.history.locate(adapter.id, { id }) : null;
    return row?.copyOnly ? null : row;
  }
}
