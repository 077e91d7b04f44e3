import { ExternalLink, Globe, RotateCw, Unplug } from 'lucide-react';
import { type SubmitEvent, useEffect, useRef, useState } from 'react';
import { briefLabel } from '../../../client/names.ts';
import type { Workspace } from '../../../protocol/state.ts';
import { useHost, useHostSession, useOnline } from '../app/context.ts';
import { type Store, useSource } from '../app/store.ts';
import { reachable } from '../hosts/forwarding.ts';
import { EmptyState } from '../ui/EmptyState.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { type SidePanelState, sidePanelOf } from './state.ts';

const PORTS_MS = 2500;

// A dev server is another origin than Paddock, so keeping its own gives it nothing of ours. It may not navigate this page.
const SANDBOX = 'allow-scripts allow-same-origin allow-forms allow-modals allow-popups allow-downloads';

type Page = { url: string; verdict: 'frameable' | 'needs-tab' | 'unreachable'; visit: number };

/**
 * Takes `3000`, `localhost:3000/admin` or a whole address. A bare port is tried under this page's own host name first,
 * since a browser may deny storage and cookies to a frame from another. Some servers listen only as `localhost`.
 */
function addressesFrom(typed: string): string[] {
  const text = typed.trim().replace(/^:/, '');
  const written = /^\d+(\/|$)/.test(text) ? [`${location.hostname}:${text}`, `localhost:${text}`] : [text];
  return written.map((address) => {
    const url = URL.parse(/^https?:\/\//i.test(address) ? address : `http://${address}`);
    if (!url) throw new Error(`"${typed}" is not a port or a web address.`);
    if (url.hostname === '0.0.0.0') url.hostname = location.hostname;
    return url.href;
  });
}

const openInTab = (url: string) => window.open(url, '_blank', 'noopener,noreferrer');

/** Whose panes' ports are offered. */
type Owner = { workspace?: string; assistant?: string };

function usePorts({ workspace, assistant }: Owner, active: boolean) {
  const { client } = useHostSession();
  const [ports, setPorts] = useState<{ port: number; pane: string }[]>([]);
  useEffect(() => {
    if (!active) return;
    const look = () =>
      document.hidden || client.api.devServers.ports({ workspace, assistant }).then(setPorts, () => {});
    void look();
    const timer = setInterval(look, PORTS_MS);
    return () => clearInterval(timer);
  }, [client, workspace, assistant, active]);
  return ports;
}

export function Browser({ workspace, active }: { workspace: Workspace; active: boolean }) {
  return (
    <BrowserOf store={sidePanelOf(useHostSession().client, workspace.id)} workspace={workspace.id} active={active} />
  );
}

export function BrowserOf({ store, active, ...owner }: Owner & { store: Store<SidePanelState>; active: boolean }) {
  const hostSession = useHostSession();
  const online = useOnline();
  const address = useSource(store, (state) => state.address);
  const ports = usePorts(owner, active && online);
  const panes = useHost(({ state }) => state.panes);
  const [page, setPage] = useState<Page | null>(null);
  const field = useRef<HTMLInputElement>(null);
  const visits = useRef(0);

  const go = (typed: string, { asked = true } = {}) =>
    hostSession.attempt(async () => {
      const visit = ++visits.current;
      let [address, url, verdict]: [string, string, Page['verdict']] = ['', '', 'unreachable'];
      for (const candidate of addressesFrom(typed)) {
        if (verdict !== 'unreachable') break;
        [address, url] = [candidate, await reachable(hostSession, candidate)];
        verdict = await hostSession.appWindow.local.client.api.devServers.probe({ url });
      }
      if (visit !== visits.current) return;
      store.update({ address });
      if (field.current) field.current.value = address;
      setPage({ url, verdict, visit });
      if (verdict === 'needs-tab' && asked) openInTab(url);
    });
  useEffect(() => {
    if (address && online && visits.current === 0) go(address, { asked: false });
  });
  const onSubmit = (event: SubmitEvent) => {
    event.preventDefault();
    go(field.current?.value ?? '');
  };

  return (
    <section className="side-panel-column" aria-label="Browser">
      <form className="side-panel-bar" onSubmit={onSubmit}>
        <IconButton icon={RotateCw} label="Reload" disabled={!address} onClick={() => go(address, { asked: false })} />
        <input
          ref={field}
          aria-label="Address"
          placeholder="A port or an address"
          defaultValue={address}
          required
          spellCheck={false}
        />
        <IconButton
          icon={ExternalLink}
          label="Open in a tab"
          disabled={!page}
          onClick={() => page && openInTab(page.url)}
        />
      </form>
      {ports.length > 0 && (
        <div className="side-panel-bar side-panel-ports">
          {ports.map(({ port, pane }) => (
            <button key={port} type="button" className="button" onClick={() => go(`${port}`)}>
              {port} <span data-tone="quiet">{panes[pane] && briefLabel(panes[pane])}</span>
            </button>
          ))}
        </div>
      )}
      {page?.verdict === 'frameable' && (
        <iframe
          key={page.visit}
          title={`The page at ${page.url}`}
          src={page.url}
          sandbox={SANDBOX}
          referrerPolicy="no-referrer"
        />
      )}
      {page?.verdict === 'needs-tab' && (
        <EmptyState icon={ExternalLink} title="This page opens in a tab">
          <p>It refuses to be framed, or is not a plain HTTP server on this machine.</p>
          <button type="button" className="button" onClick={() => openInTab(page.url)}>
            Open it
          </button>
        </EmptyState>
      )}
      {page?.verdict === 'unreachable' && (
        <EmptyState icon={Unplug} title="Nothing answers there">
          <p>Start the server in a pane, and reload.</p>
        </EmptyState>
      )}
      {!page && (
        <EmptyState icon={Globe} title="No page is open">
          <p>
            {ports.length > 0 ? 'Choose a port above.' : 'Start a dev server in a pane, and its port appears here.'}
          </p>
        </EmptyState>
      )}
    </section>
  );
}
