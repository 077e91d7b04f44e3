import { useHostSession, useLocal } from '../app/context.ts';
import { hostActions } from './index.tsx';
import { openHostDialog, statusWord, toneOfHost } from './state.ts';

const KIND_NAMES = { ssh: 'SSH', plain: 'Plain SSH', url: 'Served' };

export function HostSettings() {
  const { appWindow } = useHostSession();
  const hosts = Object.values(useLocal(({ state }) => state.hosts)).sort((a, b) => a.name.localeCompare(b.name));
  return (
    <section aria-label="Hosts">
      <h3>Hosts</h3>
      <div className="setting">
        <p>The workspaces of other machines join the sidebar, and their requests the inbox.</p>
        <button type="button" className="button" onClick={() => openHostDialog({ type: 'add' })}>
          Add a host
        </button>
      </div>
      {hosts.map((host) => (
        <div key={host.name} className="setting">
          <div>
            <strong>{host.name}</strong> <span data-tone={toneOfHost(host)}>{statusWord(host)}</span>
            <p>{[KIND_NAMES[host.kind], host.target, host.version].filter(Boolean).join(' · ')}</p>
            {host.detail && <p>{host.detail}</p>}
          </div>
          <div className="setting-actions">
            {hostActions(appWindow, host)
              .filter(({ title }) => title !== 'Open a workspace')
              .map(({ title, run }) => (
                <button key={title} type="button" className="button" aria-label={`${title} ${host.name}`} onClick={run}>
                  {title}
                </button>
              ))}
          </div>
        </div>
      ))}
    </section>
  );
}
