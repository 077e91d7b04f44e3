import { Eye, Hand, SquareTerminal } from 'lucide-react';
import { useId } from 'react';
import type { Pane } from '../../../../protocol/pane.ts';
import type { Task, TerminalMode } from '../../../../protocol/task.ts';
import { useHostSession } from '../../app/context.ts';
import { device } from '../../app/device.ts';
import { useLongSubmit } from '../../review/dialogs/fields.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { terminalOf } from '../actions.ts';
import { IsolationWarning } from '../marks.tsx';
import { ROLE_NAMES } from '../words.ts';

const MODES = [
  ['inspect', Eye],
  ['take-over', Hand],
] as const;

function describe(mode: TerminalMode, { status, agent, branch }: Task): string {
  const runner = agent ? 'the agent' : 'the command';
  if (mode === 'inspect')
    return `Leaves ${runner} undisturbed. The shell sees the files read-only, and has no network.`;
  if (status === 'done') return 'A task that is done cannot be taken over.';
  if (status === 'held') return 'It is held already. This goes back to that take-over.';
  return `Stops ${runner} and holds the task. The shell has its real files and its network. Closing saves your commits to ${branch}.`;
}

export function ModeChoice({ task, close }: { task: Task; close(): void }) {
  const hostSession = useHostSession();
  const id = useId();
  const { busy, error, submit, isOpen } = useLongSubmit();
  const open = (start: () => Promise<Pane>) =>
    submit(async () => {
      const pane = await start();
      // If the user left while it started, their keys must not follow it.
      if (!isOpen()) return;
      close();
      hostSession.reveal(pane);
      if (device.getSnapshot().phone) void hostSession.sessions.of(pane.id).requestControl();
    });
  const startShell = () =>
    hostSession.client.api.panes.create({ cwd: task.files, scheme: device.getSnapshot().scheme });
  return (
    <form>
      <h2>A terminal in “{task.title}”</h2>
      {!task.attended && <IsolationWarning kind={task.sandbox} />}
      {task.checkout === 'worktree' && task.status !== 'queued' && (
        <div className="mode">
          <button type="button" aria-describedby={`${id}shell`} aria-disabled={busy} onClick={open(startShell)}>
            <SquareTerminal />
            Shell
          </button>
          <p id={`${id}shell`}>Your own shell in its checkout, beside whatever runs there.</p>
        </div>
      )}
      {MODES.map(([mode, Icon]) => (
        <div key={mode} className="mode">
          <button
            type="button"
            aria-describedby={id + mode}
            aria-disabled={busy}
            disabled={mode === 'take-over' && task.status === 'done'}
            onClick={open(() => terminalOf(hostSession, task.id, mode))}
          >
            <Icon />
            {ROLE_NAMES[mode]}
          </button>
          <p id={id + mode}>{describe(mode, task)}</p>
        </div>
      ))}
      <Failure>{error}</Failure>
      <footer>
        <button type="button" className="button" onClick={close}>
          Cancel
        </button>
      </footer>
    </form>
  );
}
