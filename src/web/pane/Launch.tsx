import { Bot, Plus, SlidersHorizontal, SquareTerminal } from 'lucide-react';
import type { AgentInfo } from '../../protocol/contract/agents.ts';
import { useOnline, useUi, useWorkbench } from '../app/context.ts';
import type { Workbench } from '../app/workbench.ts';
import { newTask } from '../board/index.tsx';
import { checkoutsItem, isolatedAgent } from '../review/index.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { Menu, type MenuItem } from '../ui/Menu.tsx';

export function launchers(workbench: Workbench, agents: AgentInfo[] | null, cwd?: string): MenuItem[] {
  // Agents are found late, and these sit against the right edge, so Shell goes last and never moves.
  return [
    ...(agents ?? [])
      .filter(({ visible }) => visible)
      .map(({ id, name }) => ({ title: name, icon: Bot, run: () => workbench.launch({ agent: id, cwd }) })),
    { title: 'Shell', icon: SquareTerminal, run: () => workbench.launch({ cwd }) },
  ];
}

function useLaunchers() {
  const workbench = useWorkbench();
  const plain = launchers(
    workbench,
    useUi(({ agents }) => agents),
  );
  const withOptions: MenuItem = {
    title: 'Launch with a model or a prompt',
    icon: SlidersHorizontal,
    run: () => workbench.openDialog({ type: 'launch' }),
  };
  return { plain, withOptions: plain.length > 1 ? [isolatedAgent(workbench), withOptions] : [] };
}

export function LaunchButtons() {
  const online = useOnline();
  const { plain, withOptions } = useLaunchers();
  return (
    <div className="launchers">
      {withOptions.map(({ title, icon, run }) => (
        <IconButton key={title} icon={icon} label={title} disabled={!online} onClick={run} />
      ))}
      {plain.map(({ title, icon: Icon, run }) => (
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
  const { plain, withOptions } = useLaunchers();
  const workbench = useWorkbench();
  return (
    <Menu icon={Plus} label="Launch" sections={[plain, withOptions, [newTask(workbench), checkoutsItem(workbench)]]} />
  );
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
