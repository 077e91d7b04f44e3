import { Bot, ChevronsRight, Plus, SlidersHorizontal, SquareTerminal } from 'lucide-react';
import { type RefObject, useEffect, useRef, useState } from 'react';
import type { AgentInfo } from '../../../protocol/contract/agents.ts';
import { ENDS_WITH_CONNECTION } from '../../../protocol/host.ts';
import { useCurrentWorkspace, useHost, useHostSession, useObserving, useOnline, useUi } from '../app/context.ts';
import type { HostSession } from '../app/host-session.ts';
import { checkoutsItem, isolatedAgent } from '../review/index.tsx';
import { newTask } from '../tasks/index.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { Menu, type MenuItem } from '../ui/Menu.tsx';

/** Those of the workspace in view. A plain host has the ones that were found there, and none of this host's models. */
export function launchableAgents({ workspace, state, ui }: HostSession): AgentInfo[] | null {
  const { agents, knownAgents } = ui.getSnapshot();
  if (!workspace?.plainHost) return agents;
  const found = state.hosts[workspace.plainHost.toLowerCase()]?.agents;
  return knownAgents
    .filter(({ id }) => found?.includes(id))
    .map((agent) => ({
      ...agent,
      model: null,
      favouriteModels: [],
      capabilities: { ...agent.capabilities, models: false },
    }));
}

export function useLaunchableAgents(): AgentInfo[] | null {
  useUi(({ knownAgents }) => knownAgents);
  useHost(({ state }) => state.hosts);
  useCurrentWorkspace();
  return launchableAgents(useHostSession());
}

export function launchers(hostSession: HostSession, agents: AgentInfo[] | null, cwd?: string): MenuItem[] {
  // Agents are found late, and these sit against the right edge, so Shell goes last and never moves.
  return [
    ...(agents ?? [])
      .filter(({ visible }) => visible)
      .map(({ id, name }) => ({ title: name, icon: Bot, run: () => hostSession.launch({ agent: id, cwd }) })),
    { title: 'Shell', icon: SquareTerminal, run: () => hostSession.launch({ cwd }) },
  ];
}

function useLaunchers() {
  const hostSession = useHostSession();
  const plain = launchers(hostSession, useLaunchableAgents());
  const withOptions: MenuItem = {
    title: 'Launch with a model or a prompt',
    icon: SlidersHorizontal,
    run: () => hostSession.openDialog({ type: 'launch' }),
  };
  const isolated = hostSession.project ? [isolatedAgent(hostSession)] : [];
  return { plain, withOptions: plain.length > 1 ? [...isolated, withOptions] : [] };
}

/** Whether an element's content is wider than it. `content` changes when that does. */
function useOverflow(element: RefObject<HTMLElement | null>, content: unknown): boolean {
  const [overflows, setOverflows] = useState(false);
  // biome-ignore lint/correctness/useExhaustiveDependencies: other content is a reason to measure again.
  useEffect(() => {
    const box = element.current;
    if (!box) return;
    const observer = new ResizeObserver(() => setOverflows(box.scrollWidth > box.clientWidth));
    observer.observe(box);
    return () => observer.disconnect();
  }, [element, content]);
  return overflows;
}

export function LaunchButtons() {
  const online = useOnline();
  const { plain, withOptions } = useLaunchers();
  const row = useRef<HTMLDivElement>(null);
  const crowded = useOverflow(row, plain.length);
  if (useObserving()) return null;
  const buttons = plain.map(({ title, icon: Icon, run }) => (
    <button
      key={title}
      type="button"
      className="button"
      aria-label={`Launch ${title}`}
      disabled={!online}
      onClick={run}
    >
      <Icon />
      {title}
    </button>
  ));
  return (
    <div ref={row} className="launchers">
      {withOptions.map(({ title, icon, run }) => (
        <IconButton key={title} icon={icon} label={title} disabled={!online} onClick={run} />
      ))}
      {buttons.slice(0, -1)}
      <div className="launchers-end">
        {crowded && <Menu icon={ChevronsRight} label="Every agent" sections={[plain.slice(0, -1)]} />}
        {buttons.at(-1)}
      </div>
    </div>
  );
}

export function LaunchMenu() {
  const { plain, withOptions } = useLaunchers();
  const hostSession = useHostSession();
  return (
    <Menu
      icon={Plus}
      label="Launch"
      sections={[plain, withOptions, hostSession.project ? [newTask(hostSession), checkoutsItem(hostSession)] : []]}
    />
  );
}

export function NoPanes() {
  const noAgents = useLaunchableAgents()?.length === 0;
  const plainHost = useCurrentWorkspace()?.plainHost;
  return (
    <EmptyState icon={SquareTerminal} title="No panes yet">
      <p>
        {plainHost
          ? `What you launch here runs on ${plainHost}, and ${ENDS_WITH_CONNECTION}.`
          : 'What you launch here keeps running when this window closes.'}
      </p>
      <LaunchButtons />
      {noAgents && !plainHost && (
        <p>
          No agent was found on your PATH. <code>paddock doctor</code> lists those that Paddock looks for.
        </p>
      )}
    </EmptyState>
  );
}
