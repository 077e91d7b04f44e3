import type { Client } from '../../../client/client.ts';
import { paneOfAssistant } from '../../../protocol/assistant.ts';
import { messageOf } from '../../../protocol/errors.ts';
import { useHost } from '../app/context.ts';
import { device } from '../app/device.ts';
import { remembered, Store } from '../app/store.ts';
import type { Workbench } from '../app/workbench.ts';
import { besideOf } from '../side-panel/state.ts';

export type AssistantTool = 'browser' | 'settings';

/** By assistant: how its opening stands, until that has worked. */
export const openings = new Store<Record<string, { error: string | null } | undefined>>({});

/** By assistant: what shows beside it. */
export const tools = remembered<Record<string, AssistantTool | null>>('paddock.assistant-tools', {});

/** Holds the width of its panel, and its browser's address. */
export const panelOf = (client: Client, assistant: string) => besideOf(client, `assistant ${assistant}`);

export const useAssistantPane = (assistant: string) => useHost(({ state }) => paneOfAssistant(state.panes, assistant));

/** Shows an assistant, and starts its Hermes unless that is running. */
export async function openAssistant(workbench: Workbench, assistant: string): Promise<void> {
  const known = paneOfAssistant(workbench.state.panes, assistant);
  const running = known?.exitCode === null;
  openings.update({ [workbench.key(assistant)]: running ? undefined : { error: null } });
  if (running) return workbench.reveal(known);
  workbench.showAssistant(assistant);
  if (workbench.observing) return openings.update({ [workbench.key(assistant)]: undefined });
  const focused = document.activeElement;
  try {
    const pane = await workbench.client.api.assistants.open({ assistant, scheme: device.getSnapshot().scheme });
    openings.update({ [workbench.key(assistant)]: undefined });
    // Opening can take a minute. If the user has gone elsewhere meanwhile, their keys must not follow it here.
    const { view, home } = workbench.ui.getSnapshot();
    const stayed = workbench.desk.current === workbench && workbench.assistant?.id === assistant && !view && !home;
    if (!stayed || ![focused, document.body].includes(document.activeElement)) return;
    workbench.reveal(pane);
    if (device.getSnapshot().phone) workbench.sessions.of(pane.id).requestControl();
  } catch (error) {
    openings.update({ [workbench.key(assistant)]: { error: messageOf(error) } });
  }
}
