import type { Staleness } from '../../../client/all-hosts.ts';
import { splitKey } from '../../../client/all-hosts.ts';
import { carryOn, sendAnyway } from '../../../client/restore.ts';
import { hasCode } from '../../../protocol/errors.ts';
import {
  type Answer,
  failedTaskOf,
  fixableTaskOf,
  type InboxItem,
  isOutcome,
  isRequest,
  nameOf,
  numberedOptions,
  paneOf,
  whereOf,
} from '../../../protocol/inbox.ts';
import type { Size } from '../../../protocol/pane.ts';
import type { State } from '../../../protocol/state.ts';
import { shortened, spelledOut } from '../../../protocol/text.ts';
import { clock, inboxLines, keyHelp, RULE } from '../chrome/labels.ts';
import { fitted, type Line, lineWidth, wrap } from '../chrome/line.ts';
import { openReview, workOfTask } from '../review/open.ts';
import { listedIn } from '../roster.ts';
import { Field } from './field.ts';
import { MessageOverlay } from './message.ts';
import { listWindow, moved, type Overlay, type OverlayHost, type Page } from './overlay.ts';

type OfPane = InboxItem & { pane: string };

const SNOOZE_SECONDS = 15 * 60;

/** An item that has taken another's place takes no key for this long, since the key may have been meant for that one. */
const SETTLE_MS = 500;

/** Why an item cannot be agreed to yet. */
const UNREAD = 'Read all of it first: Space';
const NO_ROOM = 'No room to show it: dismiss the error';

const draftOf = ({ id }: InboxItem) => `reply ${id}`;

/** What typed text would be for an item. */
function replyKind(item: InboxItem): 'Prompt' | 'Answer' | 'Deny, because' | 'Change this' | null {
  if (!isRequest(item)) return item.pane && item.kind !== 'notice' ? 'Prompt' : null;
  if (item.answers.includes('text') && item.kind === 'question') return 'Answer';
  if (!item.answers.includes('deny') || item.kind !== 'permission') return null;
  return item.plan ? 'Change this' : 'Deny, because';
}

/** The keys for an item, in as many rows as they need. */
function actionLines(item: InboxItem & Staleness, { panes }: State, cols: number): Line[] {
  if (item.stale)
    return [[[' Offline: this may be over.', 'attention'], ...(item.pane ? keyHelp(['Enter', 'open']) : [])]];
  const retries = failedTaskOf(item, paneOf(item, panes)) !== undefined;
  const offered: [boolean, string, string][] = [
    [item.answers.includes('allow'), 'y', item.plan ? 'approve' : 'allow'],
    [item.answers.includes('deny'), 'n', item.plan ? 'keep planning' : 'deny'],
    [item.answers.includes('option'), `1-${Math.min(item.options.length, 9)}`, 'choose'],
    [retries || replyKind(item) !== null, 'r', retries ? 'retry' : 'reply'],
    [fixableTaskOf(item) !== undefined, 'f', 'send to its agent'],
    [item.task !== undefined, 'v', 'diff'],
    [item.pane !== null || item.task !== undefined, 'Enter', 'open'],
    [item.mail !== undefined, 'Enter', 'read'],
    [item.mail !== undefined, 'x', 'acknowledge'],
    [item.answers.includes('allow-conversation'), 'Y', 'allow for this conversation'],
    [item.kind === 'interrupted', 'c', 'continue'],
    [!isRequest(item) && item.prompts !== undefined, 'p', 'send its prompt'],
    [item.kind === 'unsent', 'x', 'cancel it'],
    [isOutcome(item), 'x', 'seen'],
    [true, 's', 'snooze'],
  ];
  const rows: (readonly [string, string])[][] = [[]];
  for (const [, ...pair] of offered.filter(([available]) => available)) {
    if (lineWidth(keyHelp(...(rows.at(-1) ?? []), pair)) > cols) rows.push([]);
    rows.at(-1)?.push(pair);
  }
  return rows.map((pairs) => keyHelp(...pairs));
}

/** The inbox, with quick replies. The selection names an item, and moves on by itself only from one that the user has dealt with. */
export class InboxOverlay implements Overlay {
  #selected: string | undefined;
  #reply: { to: OfPane; field: Field } | undefined;
  /** Replies that did not arrive, by pane. The next one to that pane starts from it. */
  readonly #unsent = new Map<string, string>();
  /** The item whose answer is on its way. */
  #answering: string | undefined;
  /** The item that the user has acted on, and its place in the list then. */
  #dealtWith: { id: string; at: number } | undefined;
  #settledAt = 0;
  #list = { first: 0, rows: 0 };
  #text: { top: number; rows: number; hindrance: string | null } = { top: 0, rows: 1, hindrance: UNREAD };
  #layOutPlan: ((markdown: string, cols: number) => Line[]) | 'loading' | undefined;

  constructor(private readonly host: OverlayHost) {
    this.#selected = listedIn(host.overview)[0]?.id;
  }

  page(_: State, { cols, rows }: Size): Page {
    const state = this.host.overview;
    const items = listedIn(state);
    if (!items.some(({ id }) => id === this.#selected)) this.#moveOn();
    const item = items.find(({ id }) => id === this.#selected);
    const room = { cols, rows: Math.min(items.length, Math.max(1, Math.floor(rows / 4))) };
    const list = listWindow(inboxLines(items, state, cols), item ? items.indexOf(item) : -1, room, (line) => line);
    this.#list = { first: list.first, rows: room.rows };
    const title = item && items.length > 1 ? `Inbox, ${items.indexOf(item) + 1} of ${items.length}` : 'Inbox';
    if (!item) {
      const notes = this.#notes(state).map((note): Line => [[` ${note}`, 'dim']]);
      const { to, field } = this.#reply ?? {};
      const reply = to && field?.line(isRequest(to) ? 'Not sent:' : 'Prompt:', cols);
      const footer = reply ?? (items.length > 0 ? keyHelp(['↓', 'next']) : []);
      return { title, lines: [...list.lines, [], ...notes], footer };
    }

    const actions = this.#reply
      ? [this.#reply.field.line(`${replyKind(this.#reply.to)}:`, cols)]
      : actionLines(item, state, cols);
    const all = this.#textLines(item, cols - 2).map((line): Line => [[' '], ...line]);
    const spare = rows - room.rows - actions.length;
    const height = Math.max(1, spare);
    const top = Math.max(0, Math.min(this.#text.top, all.length - height));
    const below = all.length - top - height;
    this.#text = { top, rows: height, hindrance: spare < 1 ? NO_ROOM : below > 0 ? UNREAD : null };
    const about: Line = below > 0 ? [[` ${below} more rows`, 'attention'], ...keyHelp(['Space', ''])] : [];
    const facts = [whereOf(item), !item.plan && item.tool, `since ${clock(item.since)}`].filter(Boolean).join(', ');
    const rule = fitted([RULE, ...about, [` ${facts} `, 'dim']], cols, RULE);
    const body = Array.from({ length: height }, (_, row) => all[top + row] ?? []);
    return { title, lines: [...list.lines, rule, ...body, ...actions.slice(0, -1)], footer: actions.at(-1) ?? [] };
  }

  key(name: string): void {
    const items = listedIn(this.host.overview);
    const at = items.findIndex(({ id }) => id === this.#selected);
    const item = items[at];
    if (this.#reply) {
      // The rest of a reply to something that has gone must not be taken for commands.
      if (name === 'Enter') this.#send(this.#reply.to, this.#reply.field.text, item !== undefined);
      else this.#reply.field.key(name);
    } else if (name === ' ' || name === 'PageDown') this.#text.top += this.#text.rows;
    else if (name === 'b' || name === 'PageUp') this.#text.top -= this.#text.rows;
    else if (name === 'q') this.host.close(this);
    else {
      const to = moved({ j: 'Down', k: 'Up' }[name] ?? name, at, items.length);
      if (to !== undefined) this.#choose(items[to]);
      else if (item && performance.now() >= this.#settledAt) this.#act(name, item);
      else if (name === 'r') this.host.refuseText('That item has gone. Look before you reply.');
    }
  }

  paste(text: string): boolean {
    this.#reply?.field.paste(text);
    return this.#reply !== undefined;
  }

  click(row: number): void {
    if (row < this.#list.rows) this.#choose(listedIn(this.host.overview)[this.#list.first + row]);
  }

  closed(): void {
    if (this.#reply) this.host.memory.keep(draftOf(this.#reply.to), this.#reply.field.text);
  }

  /** A plan shows as its source until the code that lays it out has loaded. */
  #textLines(item: InboxItem, cols: number): Line[] {
    const text = spelledOut([item.text, ...numberedOptions(item)].join('\n'));
    if (item.plan && typeof this.#layOutPlan === 'function') return this.#layOutPlan(text, cols);
    if (item.plan && !this.#layOutPlan) {
      this.#layOutPlan = 'loading';
      const loading = import('../conversation/plan.ts').then(({ planLayout }) => {
        this.#layOutPlan = planLayout(() => this.host.changed());
      });
      void this.host.attempt(loading);
    }
    return wrap(text, cols).map((row): Line => [[row]]);
  }

  /** Another host's mail is answered there. */
  #readMail(item: InboxItem, id: number): void {
    const { host } = this;
    const { host: elsewhere } = splitKey(item.id);
    const back = () => host.open(new InboxOverlay(host));
    if (elsewhere) host.tell(`To read it: paddock --host ${elsewhere} mail read ${id}`);
    else
      void host.attempt(
        host.unlessMovedOn(host.api.mail.read({ id }), (mail) => host.open(new MessageOverlay(host, mail, back))),
      );
  }

  /** What to say while no item is selected. */
  #notes(state: State): string[] {
    const snoozed = Object.values(state.inbox).flatMap((item) =>
      item.snoozedUntil
        ? `${shortened(nameOf(item, state.panes), 32)} is snoozed until ${clock(item.snoozedUntil)}.`
        : [],
    );
    const offline = this.host.offlineHosts.map((host) => `${host} is offline.`);
    if (listedIn(state).length === 0) return [...(snoozed.length > 0 ? snoozed : ['Nobody needs you.']), ...offline];
    return this.#selected && !state.inbox[this.#selected] ? ['That one is no longer open.', ...snoozed] : snoozed;
  }

  #choose(item: InboxItem | undefined): void {
    if (!item || item.id === this.#selected) return;
    if (this.#reply) this.#unsent.set(this.#reply.to.pane, this.#reply.field.text);
    this.#selected = item.id;
    this.#dealtWith = undefined;
    this.#settledAt = 0;
    this.#reply = undefined;
    this.#text = { top: 0, rows: 1, hindrance: UNREAD };
  }

  /** Goes on to the next item once the work has ended well, or its item has gone. */
  #dealWith({ id }: InboxItem, work: Promise<unknown>): Promise<void> {
    const dealtWith = { id, at: listedIn(this.host.overview).findIndex((item) => item.id === id) };
    this.#dealtWith = dealtWith;
    return this.host.attempt(work.then(() => this.#moveOn())).then(() => {
      if (this.#dealtWith === dealtWith) this.#dealtWith = undefined;
    });
  }

  #moveOn(): void {
    const dealtWith = this.#dealtWith;
    if (!dealtWith || dealtWith.id !== this.#selected || this.#reply) return;
    const others = listedIn(this.host.overview).filter(({ id }) => id !== dealtWith.id);
    this.#selected = undefined;
    this.#choose(others[dealtWith.at] ?? others[0]);
    this.#settledAt = performance.now() + SETTLE_MS;
  }

  #openDiff(task: string): void {
    const { host } = this;
    host.select(task);
    const record = host.host.state.tasks[splitKey(task).id];
    if (record) void host.attempt(openReview(host, workOfTask(record)));
  }

  #act(key: string, item: InboxItem): void {
    const { host } = this;
    const { pane } = item;
    const dealWith = (work: Promise<unknown>) => void this.#dealWith(item, work);
    const task = failedTaskOf(item, paneOf(item, host.overview.panes));
    const fixable = fixableTaskOf(item);
    const restorable = paneOf(item, host.overview.panes)?.restorable === true;
    const [ticket] = (!isRequest(item) && item.prompts) || [];
    const index = /^[1-9]$/.test(key) ? Number(key) - 1 : -1;
    if (key === 'y' || key === 'Y') this.#agree(item, { type: key === 'y' ? 'allow' : 'allow-conversation' });
    else if (key === 'n') this.#answer(item, { type: 'deny' });
    else if (item.options[index] !== undefined) this.#agree(item, { type: 'option', index });
    else if (key === 'f' && fixable) dealWith(host.on(fixable, (api, task) => api.tasks.fix({ task })));
    else if (key === 'r' && task) dealWith(host.on(task, (api, task) => api.tasks.sendBack({ task })));
    else if (key === 'r' && pane && replyKind(item)) {
      this.#reply = { to: { ...item, pane }, field: new Field() };
      this.#reply.field.paste(this.#unsent.get(pane) ?? host.memory.kept(draftOf(item)));
    } else if (key === 'r') host.refuseText('That takes no reply from here.');
    else if (key === 'c' && pane && item.kind === 'interrupted')
      dealWith(host.on(pane, (api, id) => carryOn(api, { id, restorable })));
    else if (key === 'p' && pane && ticket)
      dealWith(host.on(pane, (api, id) => sendAnyway(api, { id, restorable }, ticket)));
    else if (key === 'x' && pane && ticket && item.kind === 'unsent')
      dealWith(host.on(pane, (api) => api.prompts.cancel({ ticket })));
    else if (key === 'x') dealWith(host.on(item.id, (api, id) => api.inbox.seen({ id })));
    else if (key === 's') dealWith(host.on(item.id, (api, id) => api.inbox.snooze({ id, seconds: SNOOZE_SECONDS })));
    else if (key === 'Enter' && item.mail) this.#readMail(item, item.mail.id);
    else if (key === 'v' && item.task) this.#openDiff(item.task.id);
    else if (key === 'Enter') host.select(pane ?? item.task?.id ?? item.id);
  }

  /** A prompt is for the pane, so it is sent even if its outcome has since been seen elsewhere. */
  #send(item: OfPane, text: string, open: boolean): void {
    const { host } = this;
    this.#reply = undefined;
    this.#unsent.delete(item.pane);
    host.memory.keep(draftOf(item), '');
    const keep = () => this.#unsent.set(item.pane, text);
    if (text.trim() === '') return;
    if (!isRequest(item)) {
      const submitted = host.on(item.pane, (api, pane) => api.prompts.submit({ pane, bytes: Buffer.from(text) }));
      submitted.catch((error) => hasCode(error, 'held') || keep());
      void this.#dealWith(
        item,
        submitted.then(({ queued }) => host.tell(queued ? 'Queued.' : 'Sent.')),
      );
    } else if (open) {
      const answer: Answer = replyKind(item) === 'Answer' ? { type: 'text', text } : { type: 'deny', reason: text };
      this.#answer(item, answer, keep);
    } else {
      keep();
      host.tell('Not sent: that is no longer open.');
    }
  }

  #agree(item: InboxItem, answer: Answer): void {
    const { hindrance } = this.#text;
    if (hindrance && item.answers.includes(answer.type)) this.host.tell(hindrance);
    else this.#answer(item, answer);
  }

  #answer(item: InboxItem, answer: Answer, failed = () => {}): void {
    const { id, pane, answers } = item;
    const { host } = this;
    if (!answers.includes(answer.type)) {
      if (pane) host.tell('Not from here: Enter opens its pane.');
      return;
    }
    host.tell('Answering…');
    if (this.#answering === id) return;
    this.#answering = id;
    const answered = host.on(id, (api, id) => api.inbox.answer({ id, answer }));
    answered.catch(failed);
    void this.#dealWith(
      item,
      answered.then(() => host.tell('Answered.')),
    ).then(() => {
      if (this.#answering === id) this.#answering = undefined;
    });
  }
}
