// What sits beside the terminals. The shell loads this file at once, so anything heavy belongs behind `import()`.

import type { Pane } from '../../protocol/pane.ts';
import type { Workspace } from '../../protocol/state.ts';
import type { Workbench } from '../app/workbench.ts';

/** Follows a workspace's terminals in a flex row. It stays mounted, at its size, while another workspace is in view. */
export function Beside(_props: { workspace: Workspace; inView: boolean }) {
  return null;
}

/** Sits in the header, except on a phone. */
export function BesideButtons(_props: { workspace: Workspace }) {
  return null;
}

/** Called once for each workbench, before it has connected. */
export function registerBesideCommands(_workbench: Workbench): void {}

/** Follows a link in a terminal. `path` is as the program printed it, so it may be relative to the pane's directory. */
export function openFile(_link: { pane: Pane; path: string; line: number }): void {}
