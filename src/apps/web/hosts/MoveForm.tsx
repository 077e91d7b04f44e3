import { useRef, useState } from 'react';
import { moveAgent } from '../../../client/move.ts';
import { briefLabel } from '../../../client/names.ts';
import { messageOf } from '../../../protocol/errors.ts';
import { THIS_HOST } from '../../../protocol/host.ts';
import { device } from '../app/device.ts';
import type { HostSession } from '../app/host-session.ts';
import { Footer, VERBATIM } from '../dialogs/form-controls.tsx';
import { Failure } from '../ui/Failure.tsx';
import { useSubmit } from '../ui/submit.ts';

type Moved = Awaited<ReturnType<typeof moveAgent>>;

const nameOf = ({ host }: HostSession) => host ?? THIS_HOST;

/** A connection carries one parcel at a time, and a move outlasts its dialog. */
let moving = false;

export function MoveForm({ from, pane, close }: { from: HostSession; pane: string; close(): void }) {
  const form = useRef<HTMLFormElement>(null);
  const others = from.appWindow.hostSessions.filter((hostSession) => hostSession !== from);
  const isOnline = ({ online }: HostSession) => online;
  const [to, setTo] = useState(others.find(isOnline) ?? others[0]);
  const [directory, setDirectory] = useState('');
  const [copied, setCopied] = useState<number>();
  const [moved, setMoved] = useState<Moved>();
  const { busy, error, submit } = useSubmit();
  const record = from.state.panes[pane];
  const name = record && briefLabel(record);
  if (!to) return null;

  const outcome = ({ pane, branch }: Moved) =>
    `It goes on in ${pane.cwd} on ${nameOf(to)}, on the branch ${branch}. It is still where it was too, until you close it.`;
  const move = submit(async () => {
    if (moving) throw new Error('Another agent is being moved. Try again when that is over.');
    if (!isOnline(to)) throw new Error(`${nameOf(to)} is offline.`);
    const typed = directory.trim();
    moving = true;
    setCopied(undefined);
    try {
      const moved = await moveAgent(from.client.api, to.client.api, {
        pane,
        directory: typed ? typed.replace(/^(?![/~])/, '~/') : undefined,
        scheme: device.getSnapshot().scheme,
        progress: (sent, total) => setCopied(sent / total),
      });
      setMoved(moved);
      if (!form.current) from.ui.update({ notice: [`${name} was moved.`, outcome(moved), ...moved.notes].join(' ') });
    } catch (error) {
      if (!form.current) from.ui.update({ error: messageOf(error) });
      throw error;
    } finally {
      moving = false;
    }
  });

  if (moved) {
    const open = submit(async () => {
      close();
      to.reveal(to.state.panes[moved.pane.id] ?? moved.pane);
    });
    return (
      <form onSubmit={open}>
        <h2>{name} was moved</h2>
        <p role="status">{outcome(moved)}</p>
        {moved.notes.map((note) => (
          <p key={note} data-tone="attention">
            {`${note}`}
          </p>
        ))}
        <footer>
          <button type="button" className="button" onClick={close}>
            Stay here
          </button>
          <button ref={(button) => button?.focus()} type="submit" className="button primary">
            Open it
          </button>
        </footer>
      </form>
    );
  }
  return (
    <form ref={form} onSubmit={move}>
      <h2>Move {name} to another host</h2>
      <p>Its branch, uncommitted files and conversation are copied, and it resumes there. Nothing changes here.</p>
      <label>
        Host
        <select
          value={nameOf(to)}
          disabled={busy}
          onChange={({ target }) => setTo(others.find((other) => nameOf(other) === target.value))}
        >
          {others.map((other) => (
            <option key={nameOf(other)} value={nameOf(other)}>
              {nameOf(other)}
              {isOnline(other) ? '' : ' (offline)'}
            </option>
          ))}
        </select>
      </label>
      <label>
        Project directory there
        <input
          placeholder="By default, the same one under that home"
          readOnly={busy}
          value={directory}
          onChange={({ target }) => setDirectory(target.value)}
          {...VERBATIM}
        />
      </label>
      {busy && (
        <label>
          {copied === undefined ? 'Packing…' : copied < 1 ? 'Copying…' : 'Resuming…'}
          <progress value={copied} />
        </label>
      )}
      <Failure>{error}</Failure>
      <Footer action="Move" busy={busy} close={close} />
    </form>
  );
}
