import type { Size } from '../../src/protocol/pane.ts';
import type { Scratch } from '../rig/scratch.ts';
import type { Terminal } from '../rig/terminal.ts';

export interface Multiplexer {
  name: string;
  version: string;
  /** Starts a private instance with a full-size pane for each command, and shows only the first. */
  open(scratch: Scratch, commands: string[][]): Promise<Terminal>;
  /** For one whose panes are not full size. */
  sizeOf?(index: number): Size;
  /** The same program with four panes showing, where it can be had. */
  split?: Multiplexer;
}

export interface Peer {
  name: string;
  /** The release that the targets were set against. */
  release: string;
  open(program: string, scratch: Scratch, commands: string[][]): Promise<Terminal>;
  openSplit?: Peer['open'];
}
