import { Folder, GitBranch, Kanban, type LucideIcon } from 'lucide-react';
import { taskNote } from '../../../client/names.ts';
import { ownerName } from '../../../protocol/assistant.ts';
import type { InboxItem } from '../../../protocol/inbox.ts';
import type { Pane } from '../../../protocol/pane.ts';
import { printable } from '../../../protocol/text.ts';
import { useHost } from '../app/context.ts';
import { PaneIsolationMark } from '../tasks/marks.tsx';

/** Where a request would run, or an outcome came about. */
export function Where({ item: { where }, pane }: { item: InboxItem; pane: Pane | undefined }) {
  // An assistant is in no workspace.
  const owner = useHost(({ state }) => where?.workspace ?? (pane && ownerName(state, pane)));
  const note = pane && taskNote(pane);
  const parts: [string, LucideIcon, string | null | undefined][] = [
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
