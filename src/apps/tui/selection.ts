import type { Pane } from '../../protocol/pane.ts';
import type { State } from '../../protocol/state.ts';
import { type Roster, rosterOf } from './roster.ts';

/** Which workspace shows, and which of its panes is the large one. */
export class Selection {
  /** Undefined follows the main pane. */
  pane: string | undefined;
  zoomed = false;

  /** `workspace` is undefined on a host that has none. */
  constructor(public workspace: string | undefined) {}

  rosterIn(state: State): Roster {
    return rosterOf(state, this.workspace, this.pane);
  }

  targetIn(state: State): Pane | undefined {
    const { main, workers } = this.rosterIn(state);
    return workers.find(({ id }) => id === this.pane) ?? main;
  }

  /** For another host, where none of the ids mean anything. */
  startOver({ workspaces }: State): void {
    this.pane = undefined;
    this.workspace = Object.keys(workspaces)[0];
  }
}
