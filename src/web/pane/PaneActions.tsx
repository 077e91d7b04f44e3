import { Ellipsis } from 'lucide-react';
import type { Pane } from '../../protocol/pane.ts';
import { useDevice, useWorkbench } from '../app/context.ts';
import { PANE_COMMANDS, type PaneCommand } from '../commands/pane-commands.ts';
import { shortcutLabel } from '../commands/shortcuts.ts';
import { IconButton } from '../ui/IconButton.tsx';
import { Menu, type MenuItem } from '../ui/Menu.tsx';

const { find, copy, paste, splitRight, splitDown, rename, close } = PANE_COMMANDS;

export function PaneActions({ pane }: { pane: Pane }) {
  const workbench = useWorkbench();
  const phone = useDevice(({ phone }) => phone);
  const item = ({ title, icon, key, run }: PaneCommand): MenuItem => ({
    title,
    icon,
    shortcut: key && !phone ? shortcutLabel(key) : undefined,
    run: () => run(workbench, pane),
  });
  const splits = phone ? [] : [splitRight, splitDown].map(item);
  const sections = [[find, copy, paste].map(item), splits, [rename, close].map(item)];
  return (
    <div className="pane-actions">
      {splits.map(({ title, icon, run }) => (
        <IconButton key={title} icon={icon} label={title} onClick={run} />
      ))}
      <Menu icon={Ellipsis} label={`Actions for ${pane.name}`} sections={sections.filter(({ length }) => length)} />
    </div>
  );
}
