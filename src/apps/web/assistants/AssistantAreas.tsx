import { Bot, Globe, RotateCw, SlidersHorizontal } from 'lucide-react';
import { useEffect, useState } from 'react';
import { type Assistant, sortedAssistants } from '../../../protocol/assistant.ts';
import { useCurrentAssistant, useDevice, useHost, useHostSession } from '../app/context.ts';
import { useSource } from '../app/store.ts';
import { matching } from '../commands/matching.ts';
import { FramedPane } from '../pane/FramedPane.tsx';
import { BrowserOf } from '../side-panel/Browser.tsx';
import { SidePanel } from '../side-panel/SidePanel.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Failure } from '../ui/Failure.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { OwnSettings } from './OwnSettings.tsx';
import { type AssistantTool, openAssistant, openings, panelOf, tools, useAssistantPane } from './state.ts';

/** While `covered`, by a view or a phone's inbox, none is shown. */
export function AssistantAreas({ covered }: { covered: boolean }) {
  const hostSession = useHostSession();
  const assistants = useHost(({ state }) => state.assistants);
  const current = useCurrentAssistant();

  useEffect(() => {
    const choices = () =>
      sortedAssistants(hostSession.state.assistants).map(({ id, title, description }) => ({
        id: `assistant ${id}`,
        title,
        icon: Bot,
        detail: description,
        run: () => openAssistant(hostSession, id),
      }));
    const search = (query: string) => matching(choices(), query);
    return hostSession.commands.addSource({ id: 'assistants', title: 'Assistants', search });
  }, [hostSession]);

  // Hermes does not announce a new profile, and whoever made one has been in another window.
  useEffect(() => {
    const refresh = () =>
      hostSession.state.assistantService.hermes?.status === 'connected' &&
      hostSession.client.api.assistants.refresh({}).catch(() => {});
    window.addEventListener('focus', refresh);
    return () => window.removeEventListener('focus', refresh);
  }, [hostSession]);

  return Object.values(assistants).map((assistant) => (
    <AssistantArea key={assistant.id} assistant={assistant} inView={assistant === current && !covered} />
  ));
}

/** Once visited it stays mounted, so that its browser keeps its page. */
function AssistantArea({ assistant, inView }: { assistant: Assistant; inView: boolean }) {
  const { id, title } = assistant;
  const hostSession = useHostSession();
  const tool = useTool(id);
  const [visited, setVisited] = useState(inView);
  const [browsed, setBrowsed] = useState(false);
  if (inView && !visited) setVisited(true);
  if (tool === 'browser' && !browsed) setBrowsed(true);

  // Switching assistants on again must not take the window away from its workspace.
  useEffect(
    () => () => {
      if (!hostSession.assistant && hostSession.ui.getSnapshot().assistant === id)
        hostSession.ui.update({ assistant: null });
    },
    [hostSession, id],
  );

  if (!visited) return null;
  return (
    <div className="pane-area assistant-area" inert={!inView}>
      <div className="assistant-chat">{inView && <Chat assistant={assistant} />}</div>
      <SidePanel store={panelOf(hostSession.client, id)} label={`Side panel of ${title}`} hidden={!tool}>
        <div className="side-panel-layer" inert={tool !== 'browser'}>
          {browsed && (
            <BrowserOf store={panelOf(hostSession.client, id)} assistant={id} active={inView && tool === 'browser'} />
          )}
        </div>
        {tool === 'settings' && <OwnSettings assistant={assistant} />}
      </SidePanel>
    </div>
  );
}

function Chat({ assistant: { id, title, description } }: { assistant: Assistant }) {
  const hostSession = useHostSession();
  const pane = useAssistantPane(id);
  const key = hostSession.key(id);
  const opening = useSource(openings, (all) => (Object.hasOwn(all, key) ? all[key] : undefined));
  const starting = useHost(({ state }) => state.assistantService.hermes?.status === 'starting');
  const open = () => openAssistant(hostSession, id);

  if (pane && (pane.exitCode === null || !opening)) {
    return (
      <FramedPane pane={pane}>
        {pane.exitCode !== null && (
          <button type="button" className="button quiet" onClick={open}>
            <RotateCw />
            Start again
          </button>
        )}
      </FramedPane>
    );
  }
  if (opening && !opening.error) {
    return (
      <EmptyState icon={Bot} title={`Opening ${title}…`}>
        {starting && <p>The Hermes service is starting, which can take a minute.</p>}
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={Bot} title={opening ? 'It did not open' : `${title} is not open`}>
      {opening ? <Failure>{opening.error}</Failure> : description && <p>{description}</p>}
      <button type="button" className="button primary" onClick={open}>
        {opening ? 'Try again' : 'Open its Bot Chat'}
      </button>
    </EmptyState>
  );
}

/** A phone has no room for a browser. */
function useTool(id: string): AssistantTool | null {
  const assistant = useHostSession().key(id);
  const phone = useDevice(({ phone }) => phone);
  const tool = useSource(tools, (all) => (Object.hasOwn(all, assistant) ? all[assistant] : null));
  return phone && tool === 'browser' ? null : (tool ?? null);
}

/** These sit in the header, in place of a workspace's tools. */
export function AssistantButtons({ assistant: { id } }: { assistant: Assistant }) {
  const phone = useDevice(({ phone }) => phone);
  const shown = useTool(id);
  const key = useHostSession().key(id);
  const toggle = (tool: AssistantTool) => ({
    'aria-pressed': tool === shown,
    onClick: () => tools.update({ [key]: tool === shown ? null : tool }),
  });
  return (
    <div className="side-panel-buttons">
      {!phone && <IconButton icon={Globe} label="Browser" {...toggle('browser')} />}
      <IconButton icon={SlidersHorizontal} label="Assistant settings" {...toggle('settings')} />
    </div>
  );
}
