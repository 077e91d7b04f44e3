import { type Compared, comparisonRows, costOf } from '../../../client/tasks.ts';
import type { Size } from '../../../protocol/pane.ts';
import type { State } from '../../../protocol/state.ts';
import type { Task } from '../../../protocol/task.ts';
import { keysThatFit } from '../chrome/labels.ts';
import type { Span } from '../chrome/line.ts';
import { clamp } from '../layout/rect.ts';
import { moved, type Overlay, type OverlayHost, type Page } from '../overlays/overlay.ts';
import { confirm } from '../overlays/question.ts';
import { tableLine, widthsOf } from '../overlays/table.ts';
import { openReview, workOfTask } from './open.ts';

const COLUMN_COLS = 20;

const KEYS = [
  ['← →', 'choose'],
  ['Enter', 'read its diff'],
  ['K', 'keep this one'],
] as const;

/** A task and its alternatives, side by side. */
export class Comparison implements Overlay {
  readonly wide = true;
  #tasks: Compared[] | undefined;
  #chosen: string | undefined;
  #loads = 0;
  #top = 0;
  /** What the state said of them when they were last asked for. */
  #followed: string | undefined;

  constructor(
    private readonly host: OverlayHost,
    private readonly task: Task,
  ) {
    this.#chosen = task.id;
  }

  page(state: State, { cols, rows }: Size): Page {
    this.#follow(state);
    const [title, tasks] = [`Alternatives: ${this.task.title}`, this.#tasks];
    if (!tasks) return { title, lines: [[], [[' Loading…', 'dim']]], footer: [] };
    const perPage = Math.max(1, Math.floor(cols / COLUMN_COLS) - 1);
    const first = Math.max(0, this.#at - (this.#at % perPage));
    const all = comparisonRows(tasks.slice(first, first + perPage));
    const widths = widthsOf(all, cols);
    this.#top = clamp(this.#top, 0, all.length - rows);
    const isChosen = (column: number) => first + column - 1 === this.#at;
    const cell = (text: string, column: number, row: number): Span => [
      text,
      column === 0 ? 'dim' : isChosen(column) ? (row < 2 ? 'selected' : 'strong') : 'plain',
    ];
    const lines = all.map((texts, row) =>
      tableLine(
        texts.map((text, column) => cell(text, column, row)),
        widths,
      ),
    );
    return {
      title,
      about: [[` ${this.#at + 1} of ${tasks.length} `, 'dim']],
      lines: lines.slice(this.#top),
      footer: keysThatFit(KEYS, cols),
    };
  }

  key(name: string): void {
    const { host } = this;
    const [tasks = [], step] = [this.#tasks, { Left: -1, h: -1, Right: 1, l: 1, Tab: 1 }[name]];
    const chosen = tasks[this.#at];
    if (name === 'q') host.close(this);
    else if (step) this.#chosen = tasks.at((this.#at + step) % tasks.length)?.id;
    else if (name === 'Enter' && chosen) this.#read(chosen);
    else if (name === 'K' && chosen) this.#offerPick(chosen, tasks.length - 1);
    else this.#top = moved({ j: 'Down', k: 'Up' }[name] ?? name, this.#top, Number.POSITIVE_INFINITY) ?? this.#top;
  }

  get #at(): number {
    return this.#tasks?.findIndex(({ id }) => id === this.#chosen) ?? -1;
  }

  /** Asks again whenever one of them has moved on. */
  #follow({ tasks }: State): void {
    const { host } = this;
    const present = [this.task.id, ...this.task.alternatives].flatMap((id) => tasks[id] ?? []);
    const facts = JSON.stringify(
      present.map((task) => [task.id, task.status, task.head, task.diff, task.check.state, costOf(task)]),
    );
    if (facts === this.#followed) return;
    this.#followed = facts;
    const load = ++this.#loads;
    // Once one has been kept, the server has nothing to compare.
    if (this.#tasks && present.length < 2) {
      this.#tasks = this.#tasks.filter(({ id }) => tasks[id]);
      return;
    }
    const loading = host.api.tasks.compare({ task: (present[0] ?? this.task).id }).then((compared) => {
      if (load === this.#loads) this.#tasks = compared;
    });
    void host.attempt(loading).then(() => load === this.#loads && !this.#tasks && host.close(this));
  }

  /** It is selected too, since they share a title, and a command must be for the one that shows. */
  #read(task: Compared): void {
    const { host } = this;
    host.select(task.id);
    host.open(this);
    void host.attempt(openReview(host, workOfTask(task), 'push'));
  }

  #offerPick({ id, branch, agent }: Compared, others: number): void {
    const { host } = this;
    const text = `${agent ?? 'The task'} on ${branch} stays. The other ${others === 1 ? 'goes' : `${others} go`} to the trash, for 14 days.`;
    confirm(host, 'Keep this one?', text, 'keep it', () =>
      host.unlessMovedOn(host.api.tasks.pick({ task: id }), ({ task }) => {
        host.select(task.id);
        void host.attempt(openReview(host, workOfTask(task)));
      }),
    );
  }
}
