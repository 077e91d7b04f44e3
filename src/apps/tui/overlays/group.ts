import { mailIn, statusOfGroup } from '../../../client/groups.ts';
import type { GroupReport } from '../../../protocol/contract/groups.ts';
import type { Group } from '../../../protocol/group.ts';
import type { Size } from '../../../protocol/pane.ts';
import type { State } from '../../../protocol/state.ts';
import { grantLines, memberLines } from '../chrome/group.ts';
import { type KeyHint, keysThatFit, RULE } from '../chrome/labels.ts';
import { fitted, type Line } from '../chrome/line.ts';
import { envelopeLine } from '../chrome/mail.ts';
import { Field } from './field.ts';
import { MessageOverlay } from './message.ts';
import { listWindow, moved, type Overlay, type OverlayHost, type Page } from './overlay.ts';

const INSPECT_MS = 2000;

/** The workspace's group, and under it who wrote to whom. No body is fetched before Enter. */
export class GroupOverlay implements Overlay {
  #report: GroupReport | undefined;
  /** Whether the group was inspected a moment ago. Only drawing asks again, so nothing is sampled out of sight. */
  #fresh = false;
  #closed = false;
  /** A message's id, so that new mail does not move the selection. */
  #selected: number | undefined;
  #groupTop = 0;
  #lastGroupTop = 0;
  #stopping: { group: string; field: Field } | undefined;
  #mailTop = { row: 0, first: 0 };

  constructor(
    private readonly host: OverlayHost,
    private readonly workspace: string,
    selected?: number,
  ) {
    this.#selected = selected;
  }

  get keepsEscape(): boolean {
    return this.#stopping !== undefined;
  }

  page(state: State, { cols, rows }: Size): Page {
    const group = state.groups[this.workspace];
    if (group) void this.#inspect(group.id);
    const mail = mailIn(state.mail, this.workspace);
    this.#selected ??= mail[0]?.id;
    const all = this.#groupLines(group, state, cols);
    const room = Math.max(1, rows - 1 - Math.min(Math.max(mail.length, 1), Math.ceil(rows / 3)));
    this.#lastGroupTop = Math.max(0, all.length - room);
    const top = Math.min(this.#groupTop, this.#lastGroupTop);
    const above = all.slice(top, top + room);
    const list = listWindow(
      mail,
      mail.findIndex(({ id }) => id === this.#selected),
      { cols, rows: rows - above.length - 1 },
      (envelope) => envelopeLine(envelope, cols),
    );
    this.#mailTop = { row: above.length + 1, first: list.first };
    const keys: KeyHint[] = [
      ...(this.#lastGroupTop > 0 ? [['Space', 'more'] as const] : []),
      ...(mail.length > 0 ? [['Enter', 'read'] as const] : []),
      ...(group
        ? ([
            ['p', group.paused ? 'resume' : 'pause'],
            ['S', 'stop'],
          ] as const)
        : []),
    ];
    return {
      title: group ? `Group ${group.id}, ${statusOfGroup(group)}` : 'Group',
      lines: [
        ...above,
        fitted([RULE, [' Mail ', 'strong']], cols, RULE),
        ...(mail.length > 0 ? list.lines : [[[' No mail.', 'dim']] as const]),
      ],
      footer: this.#stopping?.field.line('Type stop to end every member:', cols) ?? keysThatFit(keys, cols),
    };
  }

  key(name: string, state: State): void {
    const { host } = this;
    const group = state.groups[this.workspace];
    const mail = mailIn(state.mail, this.workspace);
    const at = mail.findIndex(({ id }) => id === this.#selected);
    const to = moved({ j: 'Down', k: 'Up' }[name] ?? name, at, mail.length);
    if (this.#stopping) this.#confirmStop(name, this.#stopping);
    else if (to !== undefined) this.#selected = mail[to]?.id;
    else if (name === 'Enter' && this.#selected) this.#read(this.#selected);
    else if (name === ' ')
      this.#groupTop = this.#groupTop < this.#lastGroupTop ? this.#groupTop + Math.max(1, this.#mailTop.row - 1) : 0;
    else if (name === 'p' && group)
      void host.attempt(host.api.groups.pause({ group: group.id, paused: !group.paused }));
    else if (name === 'S' && group) this.#stopping = { group: group.id, field: new Field() };
    else if (name === 'q') host.close(this);
  }

  click(row: number, state: State): void {
    const { row: top, first } = this.#mailTop;
    if (row >= top) this.#selected = mailIn(state.mail, this.workspace)[first + row - top]?.id ?? this.#selected;
  }

  closed(): void {
    this.#closed = true;
  }

  #groupLines(group: Group | undefined, state: State, cols: number): Line[] {
    if (!group) return [[[' This workspace has no group.', 'dim']]];
    const report = this.#report;
    if (report?.id !== group.id) return [[[' Measuring…', 'dim']]];
    return [...grantLines(report, cols), [], ...memberLines(report, state, cols)];
  }

  async #inspect(group: string): Promise<void> {
    if (this.#fresh) return;
    this.#fresh = true;
    // The status line tells of a lost connection.
    this.#report = await this.host.api.groups.inspect({ group }).catch(() => this.#report);
    this.host.changed();
    setTimeout(() => {
      this.#fresh = false;
      if (!this.#closed) this.host.changed();
    }, INSPECT_MS);
  }

  #read(id: number): void {
    const { host, workspace } = this;
    const back = () => host.open(new GroupOverlay(host, workspace, id));
    void host.attempt(
      host.unlessMovedOn(host.api.mail.read({ id }), (mail) => host.open(new MessageOverlay(host, mail, back))),
    );
  }

  #confirmStop(key: string, { group, field }: { group: string; field: Field }): void {
    const { host } = this;
    if (key !== 'Enter' && key !== 'Escape') {
      field.key(key);
      return;
    }
    this.#stopping = undefined;
    if (key === 'Enter' && field.text.trim() === 'stop') void host.attempt(host.api.groups.stop({ group }));
    else host.tell('Nothing was stopped.');
  }
}
