import type { Pane } from '../../../protocol/pane.ts';
import type { State, Workspace } from '../../../protocol/state.ts';
import type { Notices } from '../notices.ts';
import type { Overlay } from '../overlays/overlay.ts';
import type { HistoryReader } from '../reading/reader.ts';
import type { Roster } from '../roster.ts';
import type { ControlLabel } from './labels.ts';

/** All that decides what the terminal workspace shows. Drawing it changes nothing. */
export interface Scene {
  /** The name of the host that shows, unless there is no other. */
  host: string | null;
  state: State;
  /** All hosts together. */
  overview: State;
  /** Of the others. */
  offlineHosts: string[];
  online: boolean;
  workspace: Workspace | undefined;
  roster: Roster;
  target: Pane | undefined;
  zoomed: boolean;
  control: ControlLabel;
  /** Whether a key would reach the target now. */
  input: boolean;
  /** As in `Ctrl-g`. */
  prefix: string;
  afterPrefix: boolean;
  notices: Pick<Notices, 'errors' | 'events' | 'hint'>;
  overlay: Overlay | undefined;
  history: HistoryReader | undefined;
}

export const roleOf = ({ target, roster }: Scene): 'MAIN' | 'WORKER' =>
  !target || target === roster.main ? 'MAIN' : 'WORKER';
