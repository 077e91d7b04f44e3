import { CircleAlert, GitMerge, Info, TriangleAlert, Unplug, X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { OfflineHost } from '../hosts/index.tsx';
import { RestoreOffer } from '../restore/index.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { useAppWindow, useDevice, useHost, useHostSession, useInFront, useLocal, useUi } from './context.ts';
import { IS_PAIRED } from './device.ts';
import { EachHost } from './OnHost.tsx';
import { useSource } from './store.ts';
import './notices.css';

/** How long a message stays: time to notice it, and then to read it. */
const STAY_MS = { notice: 5000, error: 12_000, perCharacter: 50 };

/** The page ends above the notices, whatever it shows, so they cover nothing. */
function makeRoom(notices: HTMLDivElement): () => void {
  const { style } = document.documentElement;
  const observer = new ResizeObserver(() =>
    requestAnimationFrame(() => style.setProperty('--notices-height', `${notices.offsetHeight}px`)),
  );
  observer.observe(notices);
  return () => {
    observer.disconnect();
    style.removeProperty('--notices-height');
  };
}

export function Notices() {
  const offline = useLocal(({ status }) => status === 'offline');
  return (
    <div ref={makeRoom} className="notices">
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
  const { host } = useHostSession();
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
        <Message key={notice} kind="notice" text={notice}>
          <Info />
        </Message>
      )}
      {error && (
        <Message key={error} kind="error" text={host ? `${host}: ${error}` : error}>
          <CircleAlert data-tone="failure" />
        </Message>
      )}
    </>
  );
}

/** It goes by itself, but not while it is under the pointer, nor while the user is in another window. */
function Message({ kind, text, children: icon }: { kind: 'notice' | 'error'; text: string; children: ReactNode }) {
  const { ui } = useHostSession();
  const focused = useDevice(({ focused }) => focused);
  const [pointedAt, setPointedAt] = useState(false);
  useEffect(() => {
    if (!focused || pointedAt) return;
    const timer = setTimeout(() => ui.update({ [kind]: null }), STAY_MS[kind] + text.length * STAY_MS.perCharacter);
    return () => clearTimeout(timer);
  }, [ui, kind, text, focused, pointedAt]);
  return (
    <div
      className="chip"
      role={kind === 'error' ? 'alert' : 'status'}
      onPointerEnter={() => setPointedAt(true)}
      onPointerLeave={() => setPointedAt(false)}
    >
      {icon}
      <span>{text}</span>
      <IconButton icon={X} label="Dismiss" onClick={() => ui.update({ [kind]: null })} />
    </div>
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
