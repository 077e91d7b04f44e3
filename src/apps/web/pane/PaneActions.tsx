import { Ellipsis } from 'lucide-react';
import type { MouseEvent } from 'react';
import type { Pane } from '../../../protocol/pane.ts';
import { useWorkbench } from '../app/context.ts';
import type { Workbench } from '../app/workbench.ts';
import { PANE_COMMANDS, type PaneCommand, paneMenu } from '../commands/pane-commands.ts';
import { shortcutLabel } from '../commands/shortcuts.ts';
import { IconButton } from '../ui/IconButton.tsx';
import { Menu, openContextMenu } from '../ui/Menu.tsx';

const { conversation } = PANE_COMMANDS;
const DOCK_BUTTONS: PaneCommand[] = [PANE_COMMANDS.splitRight, PANE_COMMANDS.splitDown, PANE_COMMANDS.zoom];

export const openPaneMenu = (event: MouseEvent, workbench: Workbench, pane: Pane) =>
  openContextMenu(event, `Actions for ${pane.name}`, paneMenu(workbench, pane));

export function PaneActions({ pane, docked }: { pane: Pane; docked?: boolean }) {
  const workbench = useWorkbench();
  return (
    <div className="pane-actions">
      {pane.agent !== null && !pane.plainHost && (
        <IconButton
          icon={conversation.icon}
          label="Conversation"
          title={`Read the conversation (${shortcutLabel(conversation.key)})`}
          data-optional
          onClick={() => {
            const { lookback } = workbench.sessions.of(pane.id);
            if (lookback.reading) lookback.close();
            else lookback.toggle();
          }}
        />
      )}
      {docked &&
        DOCK_BUTTONS.filter(({ looks }) => looks || !workbench.observing).map(({ title, icon, run }) => (
          <IconButton key={title} icon={icon} label={title} data-optional onClick={() => run(workbench, pane)} />
        ))}
      <Menu icon={Ellipsis} label={`Actions for ${pane.name}`} sections={() => paneMenu(workbench, pane)} />
    </div>
  );
}
