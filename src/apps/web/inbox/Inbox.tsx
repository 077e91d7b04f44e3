import { BellRing, Check, X } from 'lucide-react';
import { type KeyboardEvent, memo, useLayoutEffect, useRef, useState } from 'react';
import type { OfHost } from '../../../client/all-hosts.ts';
import { type InboxItem, isListed } from '../../../protocol/inbox.ts';
import { useAppWindow, useDevice, useHostSession, useLocal, usePane, useWaiting } from '../app/context.ts';
import type { HostSession } from '../app/host-session.ts';
import { EachHost, OnHost } from '../app/OnHost.tsx';
import { arrowsAmong } from '../ui/arrows.ts';
import { useGradually } from '../ui/gradually.ts';
import { IconButton } from '../ui/IconButton.tsx';
import { Card } from './Card.tsx';
import { Queue, useQueue } from './Queue.tsx';

const CARDS_AT_ONCE = 16;

/** It floats over the panes: taking room would resize them all. */
export function InboxPanel() {
  const hostSession = useHostSession();
  const panel = useRef<HTMLElement>(null);
  const close = () => hostSession.showInbox(false);
  useLayoutEffect(
    () =>
      (
        panel.current?.querySelector<HTMLElement>('.card') ?? panel.current?.querySelector<HTMLElement>('.cards')
      )?.focus(),
    [],
  );
  return (
    <aside ref={panel} className="inbox-panel" aria-label="Inbox" onKeyDown={({ key }) => key === 'Escape' && close()}>
      <IconButton icon={X} label="Close the inbox" onClick={close} />
      <Inbox />
    </aside>
  );
}

function onArrow(event: KeyboardEvent): void {
  if (event.target === event.currentTarget && event.key === 'ArrowDown')
    event.currentTarget.querySelector<HTMLElement>('.card')?.focus();
  else arrowsAmong('.card')(event);
}

function Cards({ items }: { items: OfHost<InboxItem, HostSession>[] }) {
  return useGradually(items, CARDS_AT_ONCE).map((item, position) => (
    <OnHost key={item.key} hostSession={item.source}>
      <ListedCard item={item} position={position} />
    </OnHost>
  ));
}

const ListedCard = memo(({ item, position }: { item: InboxItem; position: number }) => {
  const pane = usePane(item.pane);
  return (pane || !item.pane) && <Card item={item} pane={pane} position={position} />;
});

function HostQueue() {
  const { host } = useHostSession();
  return (
    <>
      {useQueue().length > 0 && <h3 className="caption">Queued prompts{host && ` on ${host}`}</h3>}
      <Queue />
    </>
  );
}

export function Inbox() {
  const waiting = useWaiting();
  const all = useAppWindow(({ inbox }) => inbox);
  const [listed, quiet] = [all.filter(isListed), all.filter((item) => !isListed(item))];
  const [showQuiet, setShowQuiet] = useState(false);
  return (
    <div className="inbox">
      <h2>Inbox {waiting.length > 0 && <span data-tone="quiet">{waiting.length}</span>}</h2>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it only moves the focus among its cards. */}
      <div className="cards" tabIndex={-1} onKeyDown={onArrow}>
        <Cards items={listed} />
        {listed.length === 0 && (
          <p className="inbox-empty">
            <Check />
            Nobody needs you.
          </p>
        )}
      </div>
      <EachHost>
        <HostQueue />
      </EachHost>
      {quiet.length > 0 && (
        <button
          type="button"
          className="button quiet"
          aria-expanded={showQuiet}
          onClick={() => setShowQuiet(!showQuiet)}
        >
          {showQuiet ? 'Hide' : 'Show'} {quiet.length} muted or snoozed
        </button>
      )}
      {showQuiet && quiet.length > 0 && (
        <div className="cards" tabIndex={-1}>
          <Cards items={quiet} />
        </div>
      )}
      <AllowNotifications />
    </div>
  );
}

/** A browser asks for this permission only after a click. */
function AllowNotifications() {
  const wanted = useLocal(({ state }) => state.settings.user?.notifications.desktop);
  const [permission, setPermission] = useState(window.Notification?.permission);
  const phone = useDevice(({ phone }) => phone);
  if (!wanted || phone || permission !== 'default') return null;
  return (
    <button
      type="button"
      className="button quiet"
      onClick={async () => setPermission(await Notification.requestPermission())}
    >
      <BellRing />
      Allow desktop notifications
    </button>
  );
}
