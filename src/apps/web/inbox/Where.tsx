import { Folder, GitBranch, Kanban, type LucideIcon, Wrench } from 'lucide-react';
import { taskNote } from '../../../client/names.ts';
import { ownerName } from '../../../protocol/assistant.ts';
import type { InboxItem } from '../../../protocol/inbox.ts';
import type { Pane } from '../../../protocol/pane.ts';
import { printable } from '../../../protocol/text.ts';
import { useHost } from '../app/context.ts';
import { PaneIsolationMark } from '../tasks/marks.tsx';

interface Props {
  item: InboxItem;
  pane: Pane | undefined;
  /** For a card whose heading has no room for it. A path alone does not say whether it is to be read or written. */
  withTool: boolean;
}

/** Where a request would run, or an outcome came about. */
export function Where({ item: { where, kind, plan, tool }, pane, withTool }: Props) {
  // An assistant is in no workspace.
  const owner = useHost(({ state }) => where?.workspace ?? (pane && ownerName(state, pane)));
  const note = pane && taskNote(pane);
  const parts: [string, LucideIcon, string | null | undefined][] = [
    ['Tool', Wrench, withTool && kind === 'permission' && !plan ? tool : null],
    ['Workspace', Folder, owner],
    ['Branch', GitBranch, where?.branch],
    ['Task', Kanban, note?.kind === 'task' && note.text !== where?.branch ? note.text : null],
  ];
  return (
    <small className="card-where">
      {parts.map(
        ([label, Icon, text]) =>
          text && (
            <span key={label} title={`${label}: ${printable(text)}`}>
              <Icon role="img" aria-label={label} />
              <span className="truncate">{printable(text)}</span>
            </span>
          ),
      )}
      {pane && <PaneIsolationMark pane={pane} />}
    </small>
  );
}
