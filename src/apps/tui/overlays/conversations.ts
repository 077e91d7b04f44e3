import type { Conversation, Hit } from '../../../protocol/conversation.ts';
import { messageOf } from '../../../protocol/errors.ts';
import type { Size } from '../../../protocol/pane.ts';
import { LONGEST_QUERY } from '../../../protocol/search.ts';
import type { State } from '../../../protocol/state.ts';
import { age } from '../../../protocol/text.ts';
import { gist, keysThatFit } from '../chrome/labels.ts';
import { type Line, spread, wrap } from '../chrome/line.ts';
import type { Rect } from '../layout/rect.ts';
import { HistoryReader } from '../reading/reader.ts';
import type { Mouse } from '../reports.ts';
import { Field } from './field.ts';
import { listWindow, moved, type Overlay, type OverlayHost, type Page } from './overlay.ts';

type Listed = Conversation & Partial<Pick<Hit, 'excerpts'>>;

function listLine({ title, agent, updatedAt, pane, worktree }: Listed, { panes }: State, cols: number): Line {
  const about: Line = [
    [pane ? ` open${cols >= 60 && panes[pane] ? ` in ${panes[pane].name}` : ''}` : '', 'success'],
    [cols >= 60 && worktree?.branch ? ` ${worktree.branch.slice(0, 20)}` : '', 'key'],
    [` ${agent} ${age(updatedAt).padStart(3)} `, 'dim'],
  ];
  return spread([[` ${gist(title)}`]], about, cols);
}

const note = (text: string, cols: number, style: 'dim' | 'attention'): Line[] =>
  wrap(text, cols - 2).map((row) => [[` ${row}`, style]]);

/** The saved conversations of a workspace: to search, read, resume or fork. */
export class Conversations implements Overlay {
  readonly #query = new Field();
  #listed: Listed[] | undefined;
  #warning: string | undefined;
  #selected = 0;
  #first = 0;
  /** Set while the list is for an earlier query. One search runs at a time. */
  #loading: Promise<void> | undefined;
  #reading: { reader: HistoryReader; title: string } | undefined;
  #question: { text: string; agree(): void } | undefined;

  constructor(
    private readonly host: OverlayHost,
    private readonly workspace: string,
  ) {
    this.#refresh();
  }

  get keepsEscape(): boolean {
    return this.#reading !== undefined || this.#question !== undefined;
  }

  page(state: State, room: Rect): Page {
    const { cols } = room;
    if (this.#reading) {
      const { reader, title } = this.#reading;
      return { title, lines: reader.show(room).lines ?? [], footer: reader.footer(cols) };
    }
    const title = 'Conversations';
    if (this.#question)
      return {
        title,
        lines: note(this.#question.text, cols, 'attention'),
        footer: keysThatFit(
          [
            ['y', 'yes'],
            ['n', 'no'],
          ],
          cols,
        ),
      };
    const chosen = this.#listed?.[this.#selected];
    const keys = [
      ['Enter', chosen?.pane ? 'select' : 'resume'],
      ['Tab', 'read'],
      ['Ctrl-f', 'fork'],
    ] as const;
    return {
      title,
      lines: [this.#query.line('Search', cols), ...this.#list(state, { cols, rows: room.rows - 1 })],
      footer: chosen ? keysThatFit(keys, cols) : [],
    };
  }

  key(name: string): void {
    const question = this.#question;
    this.#question = undefined;
    if (this.#reading) this.#reading.reader.key(name);
    else if (question) name === 'y' && question.agree();
    else if (name === 'Tab' || name === 'Enter' || name === 'C-f') this.#choose(name);
    else {
      const before = this.#query.text;
      this.#selected = moved(name, this.#selected, this.#listed?.length ?? 0) ?? this.#selected;
      this.#query.key(name);
      if (this.#query.text !== before) this.#refresh();
    }
  }

  paste(text: string): boolean {
    if (this.#reading) return this.#reading.reader.paste(text);
    this.#query.paste(text);
    this.#refresh();
    return true;
  }

  mouse(mouse: Mouse): boolean {
    this.#reading?.reader.mouse(mouse);
    return this.#reading !== undefined;
  }

  click(row: number): void {
    if (row > 0 && this.#listed?.[this.#first + row - 1]) this.#selected = this.#first + row - 1;
  }

  closed(): void {
    this.#reading?.reader.close();
    this.#reading = undefined;
  }

  #list(state: State, { cols, rows }: Size): Line[] {
    const listed = this.#listed;
    const warning = this.#warning ? note(this.#warning, cols, 'attention').slice(0, 2) : [];
    if (!listed) return this.#warning ? warning : note('Looking…', cols, 'dim');
    const none = this.#query.text.trim() ? 'Nothing matches.' : 'No agent has saved a conversation here yet.';
    if (listed.length === 0) return [...note(none, cols, 'dim'), ...warning];
    const excerpt = listed[this.#selected]?.excerpts?.find(({ position }) => position !== null);
    const below = [...(excerpt ? [[], ...note(excerpt.text, cols, 'dim').slice(0, 2)] : []), ...warning];
    const room = { cols, rows: Math.max(1, rows - below.length) };
    const { first, lines } = listWindow(listed, this.#selected, room, (each) => listLine(each, state, cols));
    this.#first = first;
    return [...lines, ...below];
  }

  #refresh(): void {
    this.#loading ??= this.#load()
      .catch((error) => {
        this.#listed = undefined;
        this.#warning = messageOf(error);
      })
      .then(() => {
        this.#loading = undefined;
        this.host.changed();
      });
  }

  async #load(): Promise<void> {
    const { history } = this.host.api;
    const path = this.host.host.state.workspaces[this.workspace]?.path;
    for (let typed: string | undefined; typed !== this.#query.text; ) {
      typed = this.#query.text;
      const query = typed.trim().slice(0, LONGEST_QUERY);
      const answer = await (query ? history.search({ path, query, wait: 'indexed' }) : history.list({ path }));
      this.#listed = 'hits' in answer ? answer.hits : answer.conversations;
      this.#warning = answer.warnings.map(({ agent, message }) => `${agent}: ${message}`)[0];
      this.#selected = 0;
      this.host.changed();
    }
  }

  #choose(key: string): void {
    // A key that comes right after the search is meant for its result.
    if (this.#loading) {
      void this.host.unlessMovedOn(this.#loading, () => this.#choose(key));
      return;
    }
    const chosen = this.#listed?.[this.#selected];
    if (!chosen || this.#reading) return;
    if (key === 'Tab') this.#read(chosen);
    else if (key === 'Enter' && chosen.pane) this.host.select(chosen.pane);
    else this.#resume({ conversation: chosen.id, fork: key === 'C-f' });
  }

  #read({ id, title, excerpts }: Listed): void {
    const around = excerpts?.find(({ position }) => position !== null)?.position ?? undefined;
    const reading = { subject: { conversation: id, around }, leave: () => this.closed() };
    this.#reading = { title: gist(title), reader: new HistoryReader(this.host, { ...reading, first: 'conversation' }) };
  }

  #resume(request: { conversation: string; fork: boolean; recreate?: boolean }): void {
    const { host } = this;
    // Closing first means that a key pressed twice starts one pane.
    host.close(this);
    const { api } = host;
    const resumed = host.scheme().then((scheme) => api.history.resume({ ...request, scheme }));
    void host.attempt(
      host.unlessMovedOn(resumed, (result) => {
        if (result.pane) {
          host.select(result.pane.id);
          if (result.notice) host.tell(result.notice);
          return;
        }
        const { path, branch } = result.recreatable;
        const text = `It can go on only in ${path}, which is gone. Check out ${branch} there again?`;
        this.#question = { text, agree: () => this.#resume({ ...request, recreate: true }) };
        host.open(this);
      }),
    );
  }
}
