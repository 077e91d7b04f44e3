import { PanelRightClose, SquareTerminal } from 'lucide-react';
import { useEffect, useId, useRef } from 'react';
import type { Pane } from '../../../protocol/pane.ts';
import { describeClosing, type Task } from '../../../protocol/task.ts';
import { useHostSession, useOnline } from '../app/context.ts';
import { PaneActions } from '../pane/PaneActions.tsx';
import { PaneView } from '../pane/PaneView.tsx';
import { useLongSubmit } from '../review/dialogs/fields.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Failure } from '../ui/Failure.tsx';
import { closeSheet, terminalOf } from './actions.ts';
import { RefusedHosts } from './detail/RefusedHosts.tsx';
import { IsolationWarning } from './marks.tsx';
import { hideSheet, SHEET_WIDTH, type SheetRequest } from './state.ts';
import { ROLE_NAMES } from './words.ts';

interface Props {
  request: SheetRequest;
  /** A sign-in has none. */
  task: Task | undefined;
  /** A held task may have none. */
  pane: Pane | undefined;
}

function explain({ request: { role }, task, pane }: Props): string {
  const exitCode = pane?.exitCode ?? null;
  if (role === 'take-over' && task) {
    const state = pane && exitCode !== null ? 'The shell has exited, and the task is still held.' : 'The task is held.';
    return `${state} ${describeClosing(task)}`;
  }
  if (role === 'inspect')
    return exitCode === null
      ? 'The task is not disturbed. This shell sees its files read-only, and has no network.'
      : 'The shell has exited. Closing changes nothing in the task.';
  if (role === 'login')
    return exitCode === null
      ? 'This sign-in is for all tasks. Your own is neither copied nor changed.'
      : `Signing in ended${exitCode === 0 ? '' : ` with exit code ${exitCode}`}.`;
  return `${role === 'run' ? 'Its dev server. Closing stops it' : 'Closing stops it'}, and deletes its output.`;
}

/** It is not modal, so Escape is the program's, and the palette, the inbox and menus still work. */
export function Sheet(props: Props) {
  const { request, task, pane } = props;
  const hostSession = useHostSession();
  const online = useOnline();
  const heading = useId();
  const explanation = useRef<HTMLParagraphElement>(null);
  const { busy, error, submit } = useLongSubmit();
  const ended = pane?.exitCode !== null;
  const takeOver = request.role === 'take-over' ? task : undefined;

  const paneId = pane?.id;
  useEffect(() => {
    // Not the button: one Enter too many after `exit` must not close a take-over.
    if (ended) explanation.current?.focus();
    hostSession.ui.update({ revealing: ended ? null : paneId });
  }, [hostSession, ended, paneId]);

  return (
    <div className="sheet-backdrop">
      <section className="sheet" role="dialog" aria-labelledby={heading} style={{ width: SHEET_WIDTH }}>
        <div className="review-bar">
          <h2 id={heading} className="truncate">
            {task?.title ?? 'Sign in for tasks'}
          </h2>
          <span className="pill" data-tone={takeOver ? 'attention' : undefined}>
            {ROLE_NAMES[request.role]}
          </span>
          <span className="review-gap" />
          {pane && <PaneActions pane={pane} />}
        </div>
        <IsolationWarning kind={task?.sandbox ?? pane?.sandbox?.kind} />
        <div className="framed-pane">
          {pane ? (
            <PaneView key={pane.id} pane={pane} />
          ) : (
            <EmptyState icon={SquareTerminal} title={busy ? 'One moment…' : 'No shell is open'}>
              <p>Everything is still in the task's files.</p>
            </EmptyState>
          )}
        </div>
        <div className="sheet-foot">
          {takeOver && <RefusedHosts task={takeOver} />}
          <Failure>{error ?? takeOver?.error}</Failure>
          {task?.waiting && <p data-tone="attention">{task.waiting}</p>}
          <p ref={explanation} role="status" tabIndex={-1}>
            {explain(props)}
          </p>
          <div className="sheet-buttons">
            {takeOver && ended && (
              <button
                data-changes
                type="button"
                className="button"
                aria-disabled={busy || !online}
                onClick={submit(() => terminalOf(hostSession, takeOver.id, 'take-over'))}
              >
                New shell
              </button>
            )}
            <button
              type="button"
              className="button"
              title="Leave it as it is, and come back later"
              onClick={() => hideSheet(hostSession)}
            >
              <PanelRightClose />
              Hide
            </button>
            <button
              data-changes
              type="button"
              className="button primary"
              aria-disabled={busy || !online}
              onClick={submit(() => closeSheet(hostSession, request))}
            >
              Close
            </button>
          </div>
        </div>
      </section>
    </div>
  );
}
