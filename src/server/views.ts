import type { Caller } from '../panes/control.ts';
import { pasteInto, typeInto } from '../panes/input.ts';
import type { Pane } from '../panes/pane.ts';
import { RowViewer } from '../panes/viewers/row-viewer.ts';
import type { Viewer, ViewSink } from '../panes/viewers/viewer.ts';
import type { Viewport } from '../protocol/contract/views.ts';
import { PaddockError } from '../protocol/errors.ts';
import { type Frame, FrameKind } from '../protocol/frames.ts';

/** The views that one connection has open, by the ids that its client chose. */
export class Views {
  readonly #open = new Map<number, { pane: Pane; viewer: Viewer }>();

  constructor(
    private readonly caller: Caller,
    private readonly sinkFor: (view: number) => ViewSink,
  ) {}

  open(id: number, pane: Pane, viewport: Viewport): void {
    this.close(id);
    pane.updateScreen();
    pane.pump?.wake();
    this.#open.set(id, { pane, viewer: pane.audience.add(this.caller, viewport, this.sinkFor(id)) });
  }

  update(id: number, viewport: Viewport): void {
    const view = this.#live(id);
    view?.pane.audience.update(view.viewer, viewport);
  }

  ofRows(id: number): RowViewer {
    const viewer = this.#live(id)?.viewer;
    if (viewer instanceof RowViewer) return viewer;
    throw new PaddockError('not-found', 'That view has been closed.');
  }

  acknowledge(id: number, bytes: number): void {
    this.#live(id)?.viewer.acknowledge(bytes);
  }

  input({ kind, number: id, body }: Frame): void {
    const view = this.#live(id);
    if (!view) return;
    try {
      (kind === FrameKind.paste ? pasteInto : typeInto)(view.pane, this.caller, body);
      view.viewer.typed();
      view.pane.pump?.takeEcho();
    } catch (error) {
      if (!(error instanceof PaddockError)) throw error;
      view.viewer.sink.event({ type: 'input-refused', message: error.message });
    }
  }

  close(id: number): void {
    const view = this.#live(id);
    this.#open.delete(id);
    view?.pane.audience.remove(view.viewer);
    // This starts the wait after which the pane is parked.
    view?.pane.updateScreen();
  }

  closeAll(): void {
    for (const id of this.#open.keys()) this.close(id);
  }

  #live(id: number) {
    const view = this.#open.get(id);
    return view?.pane.closed ? undefined : view;
  }
}
