import type { Quota } from '../../../protocol/contract/usage.ts';
import type { State, Workspace } from '../../../protocol/state.ts';
import type { ListedHost } from '../host-sessions.ts';
import type { Keymap } from '../keymap.ts';
import type { Notices } from '../notices.ts';
import type { Overlay } from '../overlays/overlay.ts';
import type { HistoryReader } from '../reading/reader.ts';
import type { View } from '../selection.ts';
import type { ControlLabel } from './labels.ts';
import type { WorkList } from './work-list.ts';

/** All that decides what the terminal workspace shows. */
export interface Scene extends View {
  /** The name of the host that shows, unless there is no other. */
  host: string | null;
  shownHost: string;
  hosts: ListedHost[];
  state: State;
  /** All hosts together. */
  overview: State;
  /** Of the others. */
  offlineHosts: string[];
  online: boolean;
  workspace: Workspace | undefined;
  zoomed: boolean;
  /** Undefined while it is hidden. */
  list: WorkList | undefined;
  control: ControlLabel;
  /** The label of another client that has control of the target. */
  holder: string | null;
  /** Whether a key would reach the target now. */
  input: boolean;
  /** Keys have been dropped, and the user has yet to pause. */
  isInterrupted: boolean;
  /** That of the target's agent. */
  quota: Quota | undefined;
  keys: Keymap;
  afterPrefix: boolean;
  /** The user hesitates after the prefix. */
  showsKeys: boolean;
  notices: Pick<Notices, 'errors' | 'events' | 'hint'>;
  overlay: Overlay | undefined;
  history: HistoryReader | undefined;
}

export const roleOf = ({ target, group }: Scene): 'MAIN' | 'WORKER' =>
  group && (!target || target === group.main) ? 'MAIN' : 'WORKER';
