import type { Api } from '../../../protocol/contract/index.ts';
import { messageOf } from '../../../protocol/errors.ts';
import type { InputModes } from '../../../protocol/input-modes.ts';
import type { Pane } from '../../../protocol/pane.ts';
import { Frame } from '../chrome/frame.ts';
import type { Key } from '../keyboard.ts';
import { type Rect, splitRows } from '../layout/rect.ts';
import type { OuterTerminal } from '../outer-terminal.ts';
import { MOUSE_DRAGS, readReport, SGR_MOUSE } from '../reports.ts';
import type { TilePlacement } from '../tiles.ts';
import { firstSourceFor, HistoryReader } from './reader.ts';

interface Attached {
  pane: Pane;
  view: number;
  tell(text: string): void;
  changed(): void;
  leave(): void;
}

/** A pane's history on the whole of a terminal, over a row of keys. */
export class FullScreenReader {
  readonly modes: InputModes = { enabled: [MOUSE_DRAGS, SGR_MOUSE], kittyFlags: 0 };
  readonly #reader: HistoryReader;
  #drawn: Frame | undefined;

  constructor(
    api: Api,
    private readonly terminal: OuterTerminal,
    { pane, view, tell, changed, leave }: Attached,
  ) {
    const attempt = (work: Promise<unknown>) => work.then(changed, (error) => tell(messageOf(error)));
    const host = {
      api,
      tell,
      changed: () => void setImmediate(changed),
      attempt,
      copy: (text: string) => terminal.copy(text),
    };
    this.#reader = new HistoryReader(host, { subject: { pane: pane.id }, view, first: firstSourceFor(pane), leave });
  }

  take({ name, bytes }: Key): void {
    const report = name === null ? readReport(bytes) : null;
    if (name !== null) this.#reader.key(name);
    else if (report?.type === 'mouse') this.#reader.mouse(report);
  }

  paste(text: string): void {
    this.#reader.paste(text);
  }

  /** Gives what the server is to paint. */
  draw(screen: Rect): Pick<TilePlacement, 'height' | 'history'> {
    const [body, footer] = splitRows(screen, -1);
    const { lines, window } = this.#reader.show(body);
    const frame = new Frame();
    if (lines) frame.fill(body, lines);
    frame.fill(footer, [this.#reader.footer(footer.cols)]);
    frame.cursor = this.#reader.cursor;
    this.terminal.write(frame.after(this.#drawn));
    this.#drawn = frame;
    return { height: lines ? 0 : body.rows, history: window };
  }

  invalidate(): void {
    this.#drawn = undefined;
  }

  close(): void {
    this.#reader.close();
  }
}
