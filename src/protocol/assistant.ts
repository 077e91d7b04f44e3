import type { Pane } from './pane.ts';
import type { State } from './state.ts';

/** A named Hermes profile. All of its text is untrusted. */
export interface Assistant {
  /** The profile's name. */
  id: string;
  title: string;
  description: string;
}

/** How Paddock stands with `hermes serve`. */
export interface AssistantService {
  status: 'not-installed' | 'connecting' | 'starting' | 'connected' | 'unreachable';
  /** Why it is not connected, with the next step. */
  problem: string | null;
  /** Of the service, if Paddock started it. */
  pid: number | null;
}

export const sortedAssistants = (assistants: State['assistants']): Assistant[] =>
  Object.values(assistants).sort(
    (a, b) => a.title.localeCompare(b.title, undefined, { numeric: true }) || a.id.localeCompare(b.id),
  );

export const paneOfAssistant = (panes: State['panes'], assistant: string): Pane | undefined =>
  Object.values(panes).find((pane) => pane.assistant === assistant);

/** The name of the workspace, or the title of the assistant, that a pane belongs to. */
export const ownerName = (
  { workspaces, assistants }: Pick<State, 'workspaces'> & Partial<State>,
  { workspace, assistant }: Pane,
): string | undefined =>
  workspace ? workspaces[workspace]?.name : assistant ? assistants?.[assistant]?.title : undefined;
