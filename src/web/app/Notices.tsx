import { CircleAlert, Info, TriangleAlert, Unplug, X } from 'lucide-react';
import { RestoreOffer } from '../restore/index.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { useHost, useUi, useWorkbench } from './context.ts';

/** These float over the page: taking room would resize every pane. */
export function Notices() {
  const { ui } = useWorkbench();
  const offline = useHost(({ status }) => status === 'offline');
  const error = useUi(({ error }) => error);
  const notice = useUi(({ notice }) => notice);
  const announcement = useUi(({ announcement }) => announcement);
  return (
    <div className="notices">
      <p className="unseen" aria-live="polite">
        {announcement}
      </p>
      {offline && (
        <div className="chip unhurried" role="alert">
          <Unplug data-tone="attention" />
          <span>
            <strong>Not connected.</strong> Typing is off until the server is back. If it was stopped, run{' '}
            <code>paddock web</code>.
          </span>
        </div>
      )}
      <RestoreOffer />
      {notice && (
        <div className="chip" role="status">
          <Info />
          <span>{notice}</span>
          <IconButton icon={X} label="Dismiss" onClick={() => ui.update({ notice: null })} />
        </div>
      )}
      {error && (
        <div className="chip" role="alert">
          <CircleAlert data-tone="failure" />
          <span>{error}</span>
          <IconButton icon={X} label="Dismiss" onClick={() => ui.update({ error: null })} />
        </div>
      )}
    </div>
  );
}

export function Problems() {
  const problems = useHost(({ state }) => state.problems);
  return Object.values(problems).map(({ id, message }) => (
    <div key={id} className="problem" role="alert">
      <TriangleAlert data-tone="attention" />
      <span>{message}</span>
    </div>
  ));
}
