import { type Compared, comparisonRows } from '../../../client/tasks.ts';
import type { Size } from '../../../protocol/pane.ts';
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
  #at = 0;
  #top = 0;

  constructor(
    private readonly host: OverlayHost,
    private readonly task: Task,
  ) {
    const loading = host.api.tasks.compare({ task: task.id }).then((tasks) => {
      this.#tasks = tasks;
      this.#at = tasks.findIndex(({ id }) => id === task.id);
    });
    void host.attempt(loading).then(() => this.#tasks ?? host.close(this));
  }

  page(_: unknown, { cols, rows }: Size): Page {
    const [title, tasks] = [`Alternatives: ${this.task.title}`, this.#tasks];
    if (!tasks) return { title, lines: [[], [[' Loading…', 'dim']]], footer: [] };
    const perPage = Math.max(1, Math.floor(cols / COLUMN_COLS) - 1);
    const first = this.#at - (this.#at % perPage);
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
    else if (step && chosen) this.#at = (this.#at + step + tasks.length) % tasks.length;
    else if (name === 'Enter' && chosen) void host.attempt(openReview(host, workOfTask(chosen), 'push'));
    else if (name === 'K' && chosen) this.#offerPick(chosen, tasks.length - 1);
    else this.#top = moved({ j: 'Down', k: 'Up' }[name] ?? name, this.#top, Number.POSITIVE_INFINITY) ?? this.#top;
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
