import { ArrowLeft, ArrowRight, PanelLeft } from 'lucide-react';
import type { Pane } from '../../protocol/pane.ts';
import type { Workbench } from '../app/workbench.ts';
import { registerBesideCommands } from '../beside/index.tsx';
import { registerSettingsCommands } from '../settings/index.tsx';
import { PANE_COMMANDS, type PaneCommand } from './pane-commands.ts';

export function registerCommands(workbench: Workbench): void {
  workbench.commands.add(
    ...Object.entries<PaneCommand>(PANE_COMMANDS).map(([id, { run, ...command }]) => ({
      ...command,
      id,
      section: 'Pane',
      yieldsToFields: true,
      available: () => workbench.activePane !== undefined,
      run: () => run(workbench, workbench.activePane as Pane),
    })),
    {
      id: 'next',
      section: 'Go',
      title: 'Next pane',
      icon: ArrowRight,
      key: ']',
      run: () => workbench.revealNeighbor(1),
    },
    {
      id: 'previous',
      section: 'Go',
      title: 'Previous pane',
      icon: ArrowLeft,
      key: '[',
      run: () => workbench.revealNeighbor(-1),
    },
    {
      id: 'sidebar',
      section: 'Go',
      title: 'Go to the sidebar',
      icon: PanelLeft,
      key: 'B',
      run: () => [...document.querySelectorAll<HTMLElement>('.sidebar [aria-current="true"]')].at(-1)?.focus(),
    },
  );
  registerBesideCommands(workbench);
  registerSettingsCommands(workbench);
}
