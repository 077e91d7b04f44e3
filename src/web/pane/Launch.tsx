import { Bot, Plus, SquareTerminal } from 'lucide-react';
import { useOnline, useUi, useWorkbench } from '../app/context.ts';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Menu, type MenuItem } from '../ui/Menu.tsx';

function useLaunchers(): MenuItem[] {
  const workbench = useWorkbench();
  const agents = useUi(({ agents }) => agents) ?? [];
  // Agents are found late, and these sit against the right edge, so Shell goes last and never moves.
  return [
    ...agents.map(({ id, name }) => ({ title: name, icon: Bot, run: () => workbench.launch({ agent: id }) })),
    { title: 'Shell', icon: SquareTerminal, run: () => workbench.launch() },
  ];
}

export function LaunchButtons() {
  const online = useOnline();
  return (
    <div className="launchers">
      {useLaunchers().map(({ title, icon: Icon, run }) => (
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

export function LaunchMenu() {
  return <Menu icon={Plus} label="Launch" sections={[useLaunchers()]} />;
}

export function NoPanes() {
  const noAgents = useUi(({ agents }) => agents?.length === 0);
  return (
    <EmptyState icon={SquareTerminal} title="No panes yet">
      <p>What you launch here keeps running when this window closes.</p>
      <LaunchButtons />
      {noAgents && (
        <p>
          No agent was found on your PATH. <code>paddock doctor</code> lists those that Paddock looks for.
        </p>
      )}
    </EmptyState>
  );
}
