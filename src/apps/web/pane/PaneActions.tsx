import { Ellipsis } from 'lucide-react';
import type { MouseEvent } from 'react';
import { briefLabel } from '../../../client/names.ts';
import type { Pane } from '../../../protocol/pane.ts';
import { useHostSession } from '../app/context.ts';
import type { HostSession } from '../app/host-session.ts';
import { PANE_COMMANDS, type PaneCommand, paneMenu } from '../commands/pane-commands.ts';
import { shortcutLabel } from '../commands/shortcuts.ts';
import { IconButton } from '../ui/IconButton.tsx';
import { Menu, openContextMenu } from '../ui/Menu.tsx';
import { dropDoubleClick } from '../ui/repeated-click.ts';

const { conversation } = PANE_COMMANDS;
const DOCK_BUTTONS: PaneCommand[] = [PANE_COMMANDS.splitRight, PANE_COMMANDS.splitDown, PANE_COMMANDS.zoom];

/** A task's own menu has its title too. */
const menuLabel = (pane: Pane) =>
  `Actions for ${pane.label === pane.task?.title ? 'the pane of ' : ''}${briefLabel(pane)}`;

export const openPaneMenu = (event: MouseEvent, hostSession: HostSession, pane: Pane) =>
  openContextMenu(event, menuLabel(pane), paneMenu(hostSession, pane));

export function PaneActions({ pane, docked }: { pane: Pane; docked?: boolean }) {
  const hostSession = useHostSession();
  return (
    <div className="pane-actions">
      {pane.agent !== null && !pane.plainHost && (
        <IconButton
          icon={conversation.icon}
          label="Conversation"
          title={`Read the conversation (${shortcutLabel(conversation.key)})`}
          data-optional
          onClick={() => {
            const { lookback } = hostSession.sessions.of(pane.id);
            if (lookback.reading) lookback.close();
            else lookback.toggle();
          }}
        />
      )}
      {docked &&
        DOCK_BUTTONS.filter(({ readOnly }) => readOnly || !hostSession.observing).map(({ title, icon, run }) => (
          <IconButton
            key={title}
            icon={icon}
            label={title}
            data-optional
            onClickCapture={dropDoubleClick}
            onClick={() => run(hostSession, pane)}
          />
        ))}
      <Menu icon={Ellipsis} label={menuLabel(pane)} sections={() => paneMenu(hostSession, pane)} />
    </div>
  );
}
