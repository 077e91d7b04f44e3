import { CircleAlert, GitMerge, Info, TriangleAlert, Unplug, X } from 'lucide-react';
import { OfflineHost } from '../hosts/index.tsx';
import { RestoreOffer } from '../restore/index.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { useAppWindow, useHost, useHostSession, useInFront, useLocal, useUi } from './context.ts';
import { IS_PAIRED } from './device.ts';
import { EachHost } from './OnHost.tsx';
import { useSource } from './store.ts';

/** These float over the page: taking room would resize every pane. */
export function Notices() {
  const offline = useLocal(({ status }) => status === 'offline');
  return (
    <div className="notices">
      {offline && (
        <div className="chip unhurried" role="alert">
          <Unplug data-tone="attention" />
          <span>
            <strong>Not connected.</strong> Typing is off until the server is back.
            {!IS_PAIRED && (
              <>
                {' '}
                If it was stopped, run <code>paddock web</code>.
              </>
            )}
          </span>
        </div>
      )}
      <OfflineHost />
      <EachHost>
        <HostNotices />
      </EachHost>
    </div>
  );
}

function HostNotices() {
  const { ui, host } = useHostSession();
  const inFront = useInFront();
  const error = useUi(({ error }) => error);
  const notice = useUi(({ notice }) => notice);
  const announcement = useUi(({ announcement }) => announcement);
  return (
    <>
      <p className="unseen" aria-live="polite">
        {announcement}
      </p>
      {inFront && <RestoreOffer />}
      <MergesUnderWay />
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
          <span>
            {host && `${host}: `}
            {error}
          </span>
          <IconButton icon={X} label="Dismiss" onClick={() => ui.update({ error: null })} />
        </div>
      )}
    </>
  );
}

/** A merge outlasts the window that began it, so every window shows it, and can stop it. */
function MergesUnderWay() {
  const hostSession = useHostSession();
  const merges = useHost(({ state }) => state.landings);
  // The board has a column for them.
  const onBoard = useSource(useAppWindow(({ current }) => current).ui, ({ view }) => view === 'board');
  if (onBoard) return null;
  return Object.values(merges).map(({ id, name, subject }) => (
    <div key={id} className="chip unhurried">
      <GitMerge />
      <span>Merging {name}…</span>
      <button
        data-changes
        type="button"
        className="button"
        aria-label={`Stop merging ${name}`}
        onClick={() => hostSession.attempt(() => hostSession.client.api.checkouts.cancelLanding(subject))}
      >
        Stop
      </button>
    </div>
  ));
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
