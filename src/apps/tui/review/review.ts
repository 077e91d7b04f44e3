import { randomUUID } from 'node:crypto';
import { describePullRequest } from '../../../client/tasks.ts';
import type { Comment, Scope } from '../../../protocol/checkout.ts';
import type { Api } from '../../../protocol/contract/index.ts';
import type { Size } from '../../../protocol/pane.ts';
import type { State } from '../../../protocol/state.ts';
import { describeCheck, describeDiff, type Task } from '../../../protocol/task.ts';
import { shortened } from '../../../protocol/text.ts';
import { CHECK_STYLES, type KeyHint, keysThatFit, RULE } from '../chrome/labels.ts';
import { fitted, type Line } from '../chrome/line.ts';
import { check, fix } from '../commands/tasks.ts';
import { editInEditor } from '../overlays/editor.ts';
import { Field, isNewLineKey } from '../overlays/field.ts';
import { listWindow, type Overlay, type OverlayHost, type Page } from '../overlays/overlay.ts';
import { Question } from '../overlays/question.ts';
import type { Mouse } from '../reports.ts';
import { askAnotherAgent, offerPullRequest, remarksOn, sendComments, showCheck, showRemarks } from './actions.ts';
import { Comparison } from './comparison.ts';
import { DiffPainter, fileLine } from './drawing.ts';
import { offerMerge } from './merging.ts';
import { reviewNextReady } from './open.ts';
import { DiffPosition } from './position.ts';
import { Reviewed, type Work } from './reviewed.ts';
import { placeOf } from './rows.ts';

const FILES = { leastRoom: 110, share: 0.25, most: 44 };
const COMMENT_ROWS = 4;
const WHEEL_ROWS = 3;

const SCOPES: { [Shown in Scope]?: { label: string; next: Scope } } = {
  base: { label: 'all changes', next: 'since' },
  since: { label: 'since you last looked', next: 'uncommitted' },
  uncommitted: { label: 'uncommitted', next: 'base' },
};

const HELP = `j k Space b g G   move by a line, by a page, to either end
] [ } {           go to the next or the last file; hunk
x                 mark the file as viewed, or not
s                 show all changes, those since you last looked, or uncommitted ones
R                 show it as it is now

v                 start a range of lines
c                 comment on the line or the range, or edit a comment
d                 delete a comment
S                 send the comments to the agent

o C f             show the check's output; run it; send a failure to the agent
A a               ask another agent to read it; show its other remarks
=                 compare its alternatives
P                 open a pull request
m                 merge it
n                 go to the next that is ready`;

interface Writing {
  comment: Omit<Comment, 'text'>;
  field: Field;
  /** What its text is kept under, if it is left unfinished. */
  draft: string;
}

/** The diff of a task or a checkout, and all that follows from reading it. */
export class Review implements Overlay {
  readonly wide = true;
  readonly #api: Api;
  readonly #reviewed: Reviewed;
  readonly #position: DiffPosition;
  readonly #painter: DiffPainter;
  #writing: Writing | undefined;
  #files = { cols: 0, first: 0 };
  #followed: { comments?: State['comments']; work?: string } = {};
  #isMerged = false;

  constructor(
    private readonly host: OverlayHost,
    private readonly work: Work,
  ) {
    this.#api = host.api;
    this.#reviewed = new Reviewed(host.api, work, () => host.changed());
    this.#position = new DiffPosition(this.#reviewed);
    this.#painter = new DiffPainter(() => host.changed());
    void host.attempt(this.#reviewed.load()).then(() => this.#reviewed.changes ?? host.close(this));
    const ready = Object.values(host.host.state.inbox).find(
      ({ task }) => task?.topic === 'ready' && task.id === work.task,
    );
    if (ready) host.api.inbox.seen({ id: ready.id }).catch(() => {});
  }

  get keepsEscape(): boolean {
    return this.#writing !== undefined || this.#position.anchor !== undefined;
  }

  page(state: State, { cols, rows }: Size): Page {
    const { changes } = this.#reviewed;
    const title = shortened(this.work.name, Math.max(12, cols - 56));
    this.#follow(state);
    if (!changes) return { title, lines: [[], [[' Loading…', 'dim']]], footer: [] };
    const writing = this.#writingLines(cols);
    const filesCols =
      cols >= FILES.leastRoom && changes.files.length > 1 ? Math.min(Math.floor(cols * FILES.share), FILES.most) : 0;
    const diff = this.#diffLines({ cols: filesCols > 0 ? cols - filesCols - 1 : cols, rows: rows - writing.length });
    const at = changes.files.findIndex(({ path }) => path === this.#position.row?.file.path);
    const files = listWindow(changes.files, at, { cols: filesCols, rows: diff.length }, (file) =>
      fileLine(file, filesCols),
    );
    this.#files = { cols: filesCols, first: files.first };
    const beside = (line: Line, row: number): Line => [
      ...fitted(files.lines[row] ?? [], filesCols),
      ['│', 'dim'],
      ...line,
    ];
    return {
      title,
      about: this.#about(),
      lines: [...(filesCols > 0 ? diff.map(beside) : diff), ...writing],
      footer: keysThatFit(this.#keys(), cols),
    };
  }

  key(name: string): void {
    this.#position.layOut();
    const result = this.#writing ? this.#write(name, this.#writing) : this.#move(name) || this.#act(name);
    if (result instanceof Promise) void this.host.attempt(result);
  }

  paste(text: string): boolean {
    this.#writing?.field.paste(text);
    return this.#writing !== undefined;
  }

  mouse({ action }: Mouse): boolean {
    if (action !== 'wheel-up' && action !== 'wheel-down') return false;
    this.#position.scroll(action === 'wheel-up' ? -WHEEL_ROWS : WHEEL_ROWS);
    return true;
  }

  click(row: number, _: State, column: number): void {
    const position = this.#position;
    const clicked = this.#reviewed.changes?.files[this.#files.first + row];
    if (column >= this.#files.cols) position.goTo(position.top + row);
    else position.showFrom(position.rows.findIndex(({ file }) => file === clicked));
    this.host.changed();
  }

  closed(): void {
    if (this.#writing) this.host.memory.keep(this.#writing.draft, this.#writing.field.text);
    // A look that came after the merge was asked for would hide what is mended if that fails.
    if (!this.#isMerged) this.#reviewed.markLooked().catch(() => {});
  }

  get #task(): Task | undefined {
    return this.work.task === undefined ? undefined : this.host.host.state.tasks[this.work.task];
  }

  /** Comments follow other clients. The diff does not follow the agent, but says when it is behind. */
  #follow({ comments }: State): void {
    const [task, before] = [this.#task, this.#followed];
    const work = JSON.stringify([task?.head, task?.diff, task?.status]);
    const quietly = (asking: Promise<unknown>) => asking.then(() => this.host.changed()).catch(() => {});
    this.#followed = { comments, work };
    if (before.comments && before.comments !== comments) void quietly(this.#reviewed.loadComments());
    if (before.work && before.work !== work) void quietly(this.#reviewed.hasChanged());
  }

  #about(): Line {
    const [{ changes, isStale }, task] = [this.#reviewed, this.#task];
    const files = changes?.files ?? [];
    const sum = (count: 'added' | 'removed') => files.reduce((all, file) => all + file[count], 0);
    const size = describeDiff({ files: files.length, added: sum('added'), removed: sum('removed') });
    const scope = changes && changes.shownScope !== 'base' ? SCOPES[changes.shownScope]?.label : '';
    const parts: Line = [
      [isStale ? 'changed: R shows it' : '', 'attention'],
      [task?.conflict ? `conflicts with ${task.conflict.into}` : '', 'failure'],
      [task ? describeCheck(task.check) : '', task && CHECK_STYLES[task.check.state]],
      [scope ?? '', 'attention'],
      [size, 'dim'],
      [task?.pullRequest ? `pull request ${describePullRequest(task.pullRequest)}` : '', 'dim'],
    ];
    return [
      ...parts.filter(([text]) => text).flatMap((part, index): Line => [[index === 0 ? ' ' : ' · ', 'dim'], part]),
      [' '],
    ];
  }

  #diffLines({ cols, rows }: Size): Line[] {
    const position = this.#position;
    position.height = rows;
    position.layOut(cols);
    const selected = new Set(position.anchor ? position.selectedLines : []);
    return Array.from({ length: rows }, (_, offset): Line => {
      const row = position.rows[position.top + offset];
      if (!row)
        return position.rows.length === 0 && offset === 1
          ? [[' Nothing has changed here. s shows other changes.', 'dim']]
          : [];
      const isSelected = row.kind === 'code' && selected.has(row.line);
      return this.#painter.line(row, cols, { isCurrent: position.top + offset === position.at, isSelected });
    });
  }

  #writingLines(cols: number): Line[] {
    if (!this.#writing) return [];
    const { comment, field } = this.#writing;
    const typed = field.lines(cols - 2, COMMENT_ROWS).map((line): Line => [[' '], ...line]);
    return [fitted([RULE, [` Comment on ${comment.path}:${comment.line} `, 'attention']], cols, RULE), ...typed];
  }

  #keys(): KeyHint[] {
    if (this.#writing)
      return [
        ['Enter', 'save'],
        ['Ctrl-j', 'new line'],
        ['Ctrl-o', 'editor'],
        ['Esc', 'leave it'],
      ];
    const [task, { length }] = [this.#task, this.#reviewed.comments];
    const keys: (KeyHint | false | undefined)[] = [
      ['?', 'keys'],
      length > 0 && ['S', `send ${length}`],
      ...(this.#position.row?.kind === 'comment'
        ? [['c', 'edit'] as const, ['d', 'delete'] as const]
        : [['c', 'comment'] as const]),
      task?.check.state === 'failed' && ['o', 'output'],
      task && remarksOn(this.host, task) !== '' && ['a', 'remarks'],
      task && task.alternatives.length > 0 && ['=', 'compare'],
      ['m', 'merge'],
      ['n', 'next'],
      ['x', 'viewed'],
      ['] [', 'files'],
      ['v', 'range'],
      ['s', 'since'],
      task && ['C', 'check'],
      task && ['A', 'ask an agent'],
      ['P', 'pull request'],
    ];
    return keys.filter((key) => !!key);
  }

  /** False for a key that is no move. */
  #move(name: string): boolean {
    const position = this.#position;
    const is = (...names: string[]) => names.includes(name);
    if (is('j', 'Down', 'k', 'Up')) position.goTo(position.at + (is('j', 'Down') ? 1 : -1));
    else if (is(' ', 'PageDown', 'C-f', 'b', 'PageUp', 'C-b'))
      position.scroll(position.height * (is(' ', 'PageDown', 'C-f') ? 1 : -1));
    else if (is('C-d', 'C-u')) position.scroll(Math.ceil(position.height / 2) * (is('C-d') ? 1 : -1));
    else if (is('g', 'Home', 'G', 'End')) position.goTo(is('g', 'Home') ? 0 : position.rows.length);
    else if (is(']', 'Tab', '[', 'S-Tab')) position.jump(is(']', 'Tab') ? 1 : -1, ({ kind }) => kind === 'file');
    else if (is('}', '{')) position.jump(is('}') ? 1 : -1, ({ kind }) => kind === 'hunk');
    else if (is('v', 'V'))
      position.anchor = !position.anchor && position.row?.kind === 'code' ? position.row.line : undefined;
    else if (is('Escape', 'C-c')) position.anchor = undefined;
    else return false;
    return true;
  }

  #act(name: string): unknown {
    const { host, work } = this;
    const [reviewed, task] = [this.#reviewed, this.#task];
    const { changes } = reviewed;
    if (name === 'q') return host.close(this);
    if (name === '?') return host.push(new Question(host, { title: 'Keys of a diff', text: HELP, replies: [] }));
    if (name === 'n') return reviewNextReady(host, { from: work.task, includes: false });
    if (name === 'o' && task) return showCheck(host, task);
    if (name === 'a' && task) return showRemarks(host, task);
    if (name === 'c' || name === 'Enter') return this.#startComment();
    // Nothing is done to what has not been shown.
    if (!changes) return undefined;
    if (name === 'd') return this.#deleteComment();
    if (name === 'x') return this.#toggleViewed();
    if (name === 'S') return host.withKeysHeld(sendComments(host, work, reviewed));
    if (name === 's' || name === 'R')
      return host.withKeysHeld(reviewed.load(name === 's' ? SCOPES[changes.shownScope]?.next : changes.shownScope));
    if (name === 'm') return offerMerge(host, work, reviewed, () => this.#goOn());
    if (name === 'P') return offerPullRequest(host, work, reviewed);
    if (!'oCfA='.includes(name)) return undefined;
    if (!task) return host.tell('That needs a task, and this checkout has none.');
    if (name === 'A') return askAnotherAgent(host, task, reviewed);
    if (name === '=') return host.open(new Comparison(host, task));
    return name === 'C' ? check(host, task) : fix(host, task);
  }

  async #goOn(): Promise<void> {
    const { host, work } = this;
    this.#isMerged = true;
    if (host.isShowing(this) && !(await reviewNextReady(host, { from: work.task, includes: false }))) host.close(this);
  }

  #toggleViewed(): Promise<void> | undefined {
    const position = this.#position;
    const file = this.#reviewed.changes?.files.find((each) => each === position.row?.file);
    if (!file) return undefined;
    const marking = this.#reviewed.toggleViewed(file);
    position.layOut();
    if (file.viewed) position.jump(1, (row) => row.kind === 'file' && !row.file.viewed);
    return marking;
  }

  #startComment(): void {
    const [{ host, work }, position] = [this, this.#position];
    if (position.row?.kind !== 'comment') position.goToCode();
    const { row } = position;
    const place = row && placeOf(row.file, position.selectedLines);
    const comment = row?.kind === 'comment' ? row.comment : place && { ...place, id: randomUUID(), text: '' };
    // A new comment starts from the last one that was left unfinished in this diff.
    const draft = `comment ${row?.kind === 'comment' ? row.comment.id : `${host.host.name} ${work.task ?? work.subject.checkout}`}`;
    if (comment) this.#writing = { comment, draft, field: new Field(host.memory.kept(draft) || comment.text) };
    else host.refuseText('No line of code shows here to comment on.');
  }

  #write(name: string, { comment, field, draft }: Writing): unknown {
    if (name === 'C-o') return editInEditor(this.host, field);
    if (name === 'Up' || name === 'Down') return field.moveLine(name === 'Up' ? -1 : 1);
    if (name !== 'Enter' && name !== 'Escape' && name !== 'C-c') return field.key(isNewLineKey(name) ? '\n' : name);
    if (name === 'Enter' && field.text.trim())
      return this.host.withKeysHeld(this.#save({ ...comment, text: field.text }, draft));
    const isEdit = this.#reviewed.comments.some(({ id }) => id === comment.id);
    this.host.memory.keep(draft, isEdit ? '' : field.text);
    this.#writing = undefined;
    return undefined;
  }

  /** One that fails stays in its field. */
  async #save(comment: Comment, draft: string): Promise<void> {
    this.#reviewed.comments = await this.#api.review.comment({ ...this.work.subject, comment });
    this.#writing = undefined;
    this.host.memory.keep(draft, '');
    this.#position.anchor = undefined;
  }

  async #deleteComment(): Promise<void> {
    const { row } = this.#position;
    if (row?.kind === 'comment')
      this.#reviewed.comments = await this.#api.review.deleteComment({ ...this.work.subject, id: row.comment.id });
  }
}
