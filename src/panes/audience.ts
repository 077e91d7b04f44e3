import type { Viewport } from '../protocol/contract/views.ts';
import type { ViewEvent } from '../protocol/messages.ts';
import type { Caller } from './control.ts';
import type { Screen } from './screen.ts';
import { chooseSizer } from './sizing.ts';
import { RowViewer } from './viewers/row-viewer.ts';
import { StreamViewer } from './viewers/stream-viewer.ts';
import type { Viewer, ViewSink } from './viewers/viewer.ts';

/** A window that is being dragged resizes the pane only once it has been still this long. */
const STILL_MS = 150;

/** Bells closer together than this are one. */
const BELL_MS = 100;

export interface Stage {
  readonly screen: Screen;
  holder(): Caller | null;
  sizePinned(): boolean;
  /** Gives the pane the size and colours of a view. */
  fit(viewport: Viewport): void;
}

/** The views of one pane, and which of them sizes it. */
export class Audience {
  readonly viewers = new Map<Viewer, Caller>();
  readonly #lastControl = new WeakMap<Caller, number>();
  #controls = 0;
  #rungAt = 0;
  #still: NodeJS.Timeout | undefined;

  constructor(private readonly stage: Stage) {}

  add(caller: Caller, viewport: Viewport, sink: ViewSink): Viewer {
    const viewer = new (viewport.rows ? RowViewer : StreamViewer)(this.stage.screen, sink, viewport);
    // Sizing comes first, so that the new view is painted once.
    this.#fit([...this.viewers, [viewer, caller]]);
    this.viewers.set(viewer, caller);
    viewer.reset();
    return viewer;
  }

  update(viewer: Viewer, viewport: Viewport): void {
    viewer.update(viewport);
    this.#fitWhenStill();
  }

  remove(viewer: Viewer): void {
    viewer.close();
    if (this.viewers.delete(viewer)) this.#fitWhenStill();
  }

  controlChanged(): void {
    const holder = this.stage.holder();
    if (holder) this.#lastControl.set(holder, ++this.#controls);
    if (holder) this.#fit([...this.viewers]);
    else this.#fitWhenStill();
  }

  /** Tells every view, or with `only` one view of that client. */
  tell(event: ViewEvent, only?: Caller | null): void {
    for (const [viewer, caller] of this.viewers) {
      if (only !== undefined && caller !== only) continue;
      viewer.sink.event(event);
      if (only) return;
    }
  }

  ring(): void {
    if (performance.now() - this.#rungAt < BELL_MS) return;
    this.#rungAt = performance.now();
    this.tell({ type: 'bell' });
  }

  close(): void {
    clearTimeout(this.#still);
    this.tell({ type: 'closed' });
    for (const viewer of this.viewers.keys()) viewer.close();
    this.viewers.clear();
  }

  #fitWhenStill(): void {
    clearTimeout(this.#still);
    if (this.viewers.size > 0) this.#still = setTimeout(() => this.#fit([...this.viewers]), STILL_MS);
  }

  #fit(viewers: [Viewer, Caller][]): void {
    const claims = viewers.map(([{ viewport }, caller]) => ({
      viewport,
      lastControl: this.#lastControl.get(caller) ?? 0,
      inControl: caller === this.stage.holder(),
    }));
    const sizer = chooseSizer(claims, this.stage.sizePinned());
    if (sizer) this.stage.fit(sizer.viewport);
  }
}
