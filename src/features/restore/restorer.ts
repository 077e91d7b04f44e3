import type { Launcher } from '../../launch/launcher.ts';
import type { Trail } from '../../launch/trail.ts';
import { TRAIL, trailOf } from '../../launch/trail.ts';
import type { Pane } from '../../panes/pane.ts';
import type { Panes } from '../../panes/panes.ts';
import type { PaneRecord } from '../../panes/record.ts';
import { isManaged } from '../../panes/record.ts';
import { KeyedLock } from '../../platform/concurrency.ts';
import type { Table } from '../../platform/store.ts';
import type { Comeback, Restored } from '../../protocol/contract/restore.ts';
import { messageOf, PaddockError } from '../../protocol/errors.ts';
import type { Feed } from '../../protocol/feed.ts';
import { isNamed } from '../../protocol/names.ts';
import type { ClosedPane } from '../../protocol/state.ts';
import type { SavedFlags } from '../history/saved-flags.ts';
import type { Plan, RestorePlans } from './plans.ts';

const REMEMBERED_CLOSED = 30;

export type Closed = ClosedPane & Pick<PaneRecord, 'scheme'> & { trail: Trail; named?: boolean };

/** Brings back panes that the machine took with it when it went down, and ones that were closed. */
export class Restorer {
  readonly #locks = new KeyedLock();

  constructor(
    private readonly launcher: Launcher,
    private readonly plans: RestorePlans,
    private readonly panes: Panes,
    private readonly closed: Table<Closed>,
    private readonly feed: Feed,
    flags: SavedFlags,
  ) {
    const all = closed.all();
    for (const { trail: _, scheme: __, named: ___, ...pane } of all) feed.publish('closed', pane.id, pane);
    // 0.1.0 kept a conversation's flags only here.
    for (const { trail } of all.reverse()) if (trail.agent) flags.remember(trail.agent, { isNewest: false });
    panes.on('added', (pane) => pane.on('closed', () => this.#remember(pane)));
  }

  async plan(references?: string[]): Promise<Comeback[]> {
    const comebacks: Comeback[] = [];
    for (const pane of this.#restorable(references)) {
      const { request: _, openIn: __, ...plan } = await this.#planFor(pane);
      comebacks.push({ pane: pane.id, name: pane.record.name, label: pane.info.label, ...plan });
    }
    return comebacks;
  }

  /** One pane's failure stops no other, and leaves that pane on offer. */
  restore(references: string[] | undefined, by: Pane | null): Promise<Restored[]> {
    return this.#locks.hold('restore', async () => {
      const results: Restored[] = [];
      for (const pane of this.#restorable(references)) {
        const { record } = pane;
        const { name, label } = pane.info;
        const { request, openIn: _, ...plan } = await this.#planFor(pane);
        const same = { workspace: record.workspace ?? undefined, scheme: record.scheme, private: record.private };
        const error = await this.launcher.launch({ ...same, ...request, by, into: pane }).then(() => null, messageOf);
        results.push({ pane: pane.id, name, label, ...plan, error });
      }
      return results;
    });
  }

  /** Leaves the panes as they are, and stops offering them. */
  decline(references?: string[]): void {
    for (const pane of this.#restorable(references)) {
      TRAIL.set(pane, { ...trailOf(pane), state: 'left' });
      pane.change({ restorable: false });
    }
  }

  /** By id or name, and by default the last that was closed. */
  reopen(reference: string | undefined, by: Pane | null): Promise<{ pane: Pane; notice: string | null }> {
    return this.#locks.hold('restore', async () => {
      const { closed, feed, panes } = this;
      const record = closed.all().findLast(({ id, name }) => !reference || isNamed(reference, [id, name], undefined));
      if (!record)
        throw new PaddockError('not-found', `No pane ${reference ? `"${reference}" ` : ''}was closed lately.`);
      const { name, scheme, named } = record;
      const workspace = feed.state.workspaces[record.workspace];
      const { request, notice, openIn } = await this.plans.of(
        { ...record, project: workspace?.path },
        { evenIfLeft: true },
      );
      const same = { scheme, name: panes.isFree(name) ? name : undefined, workspace: workspace?.id };
      const pane = openIn ? panes.find(openIn) : await this.launcher.launch({ ...same, ...request, by });
      if (!openIn && named === false) pane.change({ named });
      this.#forget(record.id);
      return { pane, notice: openIn ? `That conversation is already open in ${pane.mention}.` : notice };
    });
  }

  #restorable(references: string[] | undefined): Pane[] {
    const { panes } = this;
    return (references?.map((reference) => panes.find(reference)) ?? panes.all).filter(
      ({ record }) => record.restorable,
    );
  }

  #planFor(pane: Pane): Promise<Plan> {
    const { cwd, workspace } = pane.record;
    return this.plans.of({
      trail: trailOf(pane),
      cwd,
      project: workspace ? this.feed.state.workspaces[workspace]?.path : undefined,
    });
  }

  #remember(closing: Pane): void {
    const { closed, feed } = this;
    const { record } = closing;
    const { id, name, named, workspace, cwd, scheme, job, pid } = record;
    const trail = trailOf(closing);
    if (!workspace || record.private || isManaged(record) || record.plainHost) return;
    if (pid === 0 || (job === 'command' && !trail.agent)) return;
    const pane = {
      id,
      name,
      workspace,
      cwd: trail.directory ?? cwd,
      agent: trail.agent?.id ?? null,
      closedAt: new Date().toISOString(),
    };
    closed.putOrRetry(id, { ...pane, trail, scheme, named });
    feed.publish('closed', id, pane);
    const oldestFirst = Object.values(feed.state.closed).sort((a, b) => a.closedAt.localeCompare(b.closedAt));
    for (const old of oldestFirst.slice(0, -REMEMBERED_CLOSED)) this.#forget(old.id);
  }

  #forget(id: string): void {
    this.closed.putOrRetry(id, null);
    this.feed.publish('closed', id, null);
  }
}
