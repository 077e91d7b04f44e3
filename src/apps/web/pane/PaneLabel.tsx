import {
  BellOff,
  Check,
  CircleAlert,
  CircleDashed,
  CirclePause,
  CircleX,
  LoaderCircle,
  type LucideIcon,
  Moon,
  Pause,
  RotateCcw,
  Square,
} from 'lucide-react';
import { namesOf, taskNote } from '../../../client/names.ts';
import type { Status } from '../../../client/status.ts';
import type { TaskState } from '../../../client/tasks.ts';
import { ENDS_WITH_CONNECTION } from '../../../protocol/host.ts';
import type { Pane } from '../../../protocol/pane.ts';
import { printable } from '../../../protocol/text.ts';
import { useUi } from '../app/context.ts';
import { HostTag } from '../hosts/index.tsx';
import { PaneIsolationMark, StageMark } from '../tasks/marks.tsx';
import { ROLE_NAMES } from '../tasks/words.ts';
import { markedStatus, programName } from './status.ts';

const MARKS: Partial<Record<Status['kind'], LucideIcon>> = {
  unknown: CircleDashed,
  working: LoaderCircle,
  blocked: CircleAlert,
  stalled: CirclePause,
  failed: CircleX,
  done: Check,
  exited: Square,
  lost: CircleX,
  restorable: RotateCcw,
  paused: Pause,
  asleep: Moon,
};

/** `taskState` stands in for the pane's own. */
export function StatusMark({ pane, taskState }: Pick<Props, 'pane' | 'taskState'>) {
  if (taskState)
    return (
      <span className="pane-mark">
        <StageMark stage={taskState.stage} />
      </span>
    );
  const status = markedStatus(pane);
  const Mark = status && MARKS[status.kind];
  return (
    <span className="pane-mark" data-tone={status?.tone} data-status={status?.kind}>
      {Mark && <Mark />}
    </span>
  );
}

interface Props {
  pane: Pane;
  /** Shows the title that its program has set. */
  withTitle?: boolean;
  withHost?: boolean;
  /** For a caller that shows the pane's task by itself. */
  withoutTask?: boolean;
  taskState?: TaskState | undefined;
}

/** A pane on one line. Its state is a shape and a word as well as a colour. */
export function PaneLabel({ pane, withTitle, withHost, withoutTask, taskState }: Props) {
  const agents = useUi(({ agents }) => agents);
  const status = markedStatus(pane);
  const shown = taskState ? { tone: taskState.tone, label: taskState.word } : status;
  const role = pane.sandbox?.role;
  const purpose = [role && role !== 'agent' && ROLE_NAMES[role], !withoutTask && taskNote(pane)?.text]
    .filter(Boolean)
    .join(' · ');
  const program = pane.plainHost ? ENDS_WITH_CONNECTION : programName(pane, agents);
  const detail = printable(purpose || (withTitle && !pane.plainHost && pane.title) || program);
  return (
    <span className="pane-label" data-status={status?.kind}>
      <StatusMark pane={pane} taskState={taskState} />
      <span className="pane-name truncate" data-name={pane.name} title={namesOf(pane).map(printable).join('\n')}>
        {printable(pane.label)}
      </span>
      <span className="pane-detail truncate" title={detail}>
        {detail}
      </span>
      {withHost && <HostTag />}
      {!withoutTask && <PaneIsolationMark pane={pane} />}
      {pane.muted && <BellOff className="pane-muted" role="img" aria-label="muted" />}
      {shown && (
        <span className="pane-status" data-tone={shown.tone} title={pane.message ?? undefined}>
          {shown.label}
        </span>
      )}
    </span>
  );
}
