import type { Multiplexer } from '../multiplexers/multiplexer.ts';
import { nextMarker } from './marker.ts';
import { Pane, type PaneInput, paneCommand } from './pane.ts';
import { type Scratch, withScratch } from './scratch.ts';
import type { Terminal } from './terminal.ts';

export interface Layout {
  hidden: number;
  input?: PaneInput;
}

const CLEAR = '\x1b[H\x1b[2J';

/** A multiplexer with one pane shown on an attached terminal, and others hidden. */
export class Session {
  private constructor(
    readonly scratch: Scratch,
    readonly terminal: Terminal,
    readonly shown: Pane,
    readonly hidden: Pane[],
  ) {}

  static async open(multiplexer: Multiplexer, scratch: Scratch, { hidden, input = 'echoed' }: Layout) {
    const commands = Array.from({ length: hidden + 1 }, (_, index) => paneCommand(scratch, index, input));
    const terminal = await multiplexer.open(scratch, commands);
    const shown = await Pane.find(scratch, 0, multiplexer.sizeOf?.(0));
    const others: Pane[] = [];
    for (let index = 1; index <= hidden; index++)
      others.push(await Pane.find(scratch, index, multiplexer.sizeOf?.(index)));
    const session = new Session(scratch, terminal, shown, others);
    await session.clear();
    return session;
  }

  get panes(): Pane[] {
    return [this.shown, ...this.hidden];
  }

  /** Every process of the multiplexer: servers, wrappers and clients. No `cat` may be writing to a pane. */
  ownPids(): number[] {
    return this.scratch.pids().filter((pid) => !this.panes.some((pane) => pane.pid === pid));
  }

  /** Empties the shown pane, and waits until the terminal has caught up. */
  async clear(): Promise<void> {
    const marker = nextMarker();
    const shown = this.terminal.shows(marker);
    this.shown.print(`${CLEAR}${marker}\r\n`);
    await shown;
  }
}

export const withSession = <T>(multiplexer: Multiplexer, layout: Layout, use: (session: Session) => Promise<T>) =>
  withScratch(async (scratch) => use(await Session.open(multiplexer, scratch, layout)));
