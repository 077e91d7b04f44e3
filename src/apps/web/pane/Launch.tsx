import { Bot, Plus, SquareTerminal } from 'lucide-react';
import type { AgentInfo } from '../../../protocol/contract/agents.ts';
import { ENDS_WITH_CONNECTION } from '../../../protocol/host.ts';
import { useCurrentWorkspace, useHost, useHostSession, useObserving, useOnline, useUi } from '../app/context.ts';
import type { HostSession } from '../app/host-session.ts';
import { useSource } from '../app/store.ts';
import { newChoices } from '../new/state.ts';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Menu, type MenuItem } from '../ui/Menu.tsx';
import { dropDoubleClick } from '../ui/repeated-click.ts';

/** Those of a workspace. A plain host has the ones that were found there, and none of this host's models. */
export function launchableAgents(hostSession: HostSession, workspace = hostSession.workspace): AgentInfo[] | null {
  const { state, ui } = hostSession;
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

function useLaunchableAgents(): AgentInfo[] | null {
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

function LaunchButtons({ agents }: { agents: AgentInfo[] | null }) {
  const online = useOnline();
  return (
    <div className="launchers" onClickCapture={dropDoubleClick}>
      {launchers(useHostSession(), agents).map(({ title, icon: Icon, run }) => (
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
      ))}
    </div>
  );
}

/** The agent that the New box last had, else the configured one, else the first. */
export function usualAgent({ state }: HostSession, agents: AgentInfo[] | null): AgentInfo | undefined {
  const visible = agents?.filter(({ visible }) => visible) ?? [];
  const wanted = [newChoices.getSnapshot().runners[0]?.agent, state.settings.user?.agent];
  return wanted.flatMap((id) => visible.filter((agent) => agent.id === id))[0] ?? visible[0];
}

/** The usual agent and a shell, each one click away. */
export function QuickLaunch() {
  useSource(newChoices, ({ runners }) => runners);
  const agent = usualAgent(useHostSession(), useLaunchableAgents());
  return <LaunchButtons agents={agent ? [agent] : []} />;
}

/** For the agents that `QuickLaunch` leaves out. */
export function otherLaunchers(hostSession: HostSession): MenuItem[] {
  const agents = launchableAgents(hostSession) ?? [];
  const others = agents.filter(({ id }) => id !== usualAgent(hostSession, agents)?.id);
  return launchers(hostSession, others)
    .slice(0, -1)
    .map((launcher) => ({ ...launcher, title: `Launch ${launcher.title}` }));
}

export function LaunchMenu() {
  return <Menu icon={SquareTerminal} label="Launch" sections={[launchers(useHostSession(), useLaunchableAgents())]} />;
}

export function NoPanes() {
  const hostSession = useHostSession();
  const observing = useObserving();
  const agents = useLaunchableAgents();
  const noAgents = agents?.length === 0;
  const plainHost = useCurrentWorkspace()?.plainHost;
  return (
    <EmptyState icon={SquareTerminal} title="No panes yet">
      <p>
        {plainHost
          ? `What you launch here runs on ${plainHost}, and ${ENDS_WITH_CONNECTION}.`
          : 'What you launch here keeps running when this window closes.'}
      </p>
      {!observing && (
        <>
          <button type="button" className="button primary" onClick={() => hostSession.openDialog({ type: 'new' })}>
            <Plus />
            Start from a prompt
          </button>
          <LaunchButtons agents={agents} />
        </>
      )}
      {noAgents && !plainHost && (
        <p>
          No agent was found on your PATH. <code>paddock doctor</code> lists those that Paddock looks for.
        </p>
      )}
    </EmptyState>
  );
}
