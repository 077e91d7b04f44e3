import type { Client } from '../../../client/client.ts';
import { paneOfAssistant } from '../../../protocol/assistant.ts';
import { messageOf } from '../../../protocol/errors.ts';
import { useHost } from '../app/context.ts';
import { device } from '../app/device.ts';
import type { HostSession } from '../app/host-session.ts';
import { remembered, Store } from '../app/store.ts';
import { sidePanelOf } from '../side-panel/state.ts';

export type AssistantTool = 'browser' | 'settings';

/** By assistant: how its opening stands, until that has worked. */
export const openings = new Store<Record<string, { error: string | null } | undefined>>({});

/** By assistant: what shows beside it. */
export const tools = remembered<Record<string, AssistantTool | null>>('paddock.assistant-tools', {});

/** Holds the width of its panel, and its browser's address. */
export const panelOf = (client: Client, assistant: string) => sidePanelOf(client, `assistant ${assistant}`);

export const useAssistantPane = (assistant: string) => useHost(({ state }) => paneOfAssistant(state.panes, assistant));

/** Shows an assistant, and starts its Hermes unless that is running. */
export async function openAssistant(hostSession: HostSession, assistant: string): Promise<void> {
  const known = paneOfAssistant(hostSession.state.panes, assistant);
  const running = known?.exitCode === null;
  openings.update({ [hostSession.key(assistant)]: running ? undefined : { error: null } });
  if (running) return hostSession.reveal(known);
  hostSession.showAssistant(assistant);
  if (hostSession.observing) return openings.update({ [hostSession.key(assistant)]: undefined });
  const focused = document.activeElement;
  try {
    const pane = await hostSession.client.api.assistants.open({ assistant, scheme: device.getSnapshot().scheme });
    openings.update({ [hostSession.key(assistant)]: undefined });
    // Opening can take a minute. If the user has gone elsewhere meanwhile, their keys must not follow it here.
    const { view, home } = hostSession.ui.getSnapshot();
    const stayed =
      hostSession.appWindow.current === hostSession && hostSession.assistant?.id === assistant && !view && !home;
    if (!stayed || ![focused, document.body].includes(document.activeElement)) return;
    hostSession.reveal(pane);
    if (device.getSnapshot().phone) hostSession.sessions.of(pane.id).requestControl();
  } catch (error) {
    openings.update({ [hostSession.key(assistant)]: { error: messageOf(error) } });
  }
}
