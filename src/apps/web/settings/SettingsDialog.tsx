import { X } from 'lucide-react';
import { useEffect, useId, useRef, useState } from 'react';
import type { Config } from '../../../protocol/config.ts';
import type { AgentInfo } from '../../../protocol/contract/agents.ts';
import { messageOf } from '../../../protocol/errors.ts';
import { HostSessionContext, useHost, useHostSession, useLocal } from '../app/context.ts';
import { ServiceSettings } from '../assistants/ServiceSettings.tsx';
import { DeviceSettings } from '../devices/DeviceSettings.tsx';
import { HostSettings } from '../hosts/HostSettings.tsx';
import { HostTag } from '../hosts/index.tsx';
import { TaskSettings } from '../tasks/settings/TaskSettings.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { AgentSettings } from './AgentSettings.tsx';
import { Choice, Entry, SaveSetting, type Setting, Switch } from './fields.tsx';
import './settings.css';

const browserPermission = () => ('Notification' in window ? Notification.permission : 'denied');

function General({ config: { appearance, notifications, stall_seconds } }: { config: Config }) {
  const [permission, setPermission] = useState(browserPermission);
  const ask = () => permission === 'default' && Notification.requestPermission().then(setPermission);
  const hint = {
    granted: undefined,
    denied: 'This browser blocks them for this page.',
    default: (
      <button type="button" className="setting-link" onClick={ask}>
        Allow them in this browser
      </button>
    ),
  }[permission];
  return (
    <>
      <section aria-label="Appearance">
        <h3>Appearance</h3>
        <Choice
          label="Theme"
          at={['appearance', 'theme']}
          value={appearance.theme}
          options={{ system: 'Follow the system', dark: 'Dark', light: 'Light' }}
        />
        <Choice
          label="Navigation"
          at={['appearance', 'navigation']}
          value={appearance.navigation}
          options={{ sidebar: 'Sidebar', rail: 'Rail', tabs: 'Tabs' }}
        />
        <Entry
          label="Terminal font size"
          at={['appearance', 'font_size']}
          value={`${appearance.font_size}`}
          read={Number}
          type="number"
          min={8}
          max={32}
        />
      </section>
      <section aria-label="Notifications">
        <h3>Notifications</h3>
        <Switch
          label="Desktop notifications"
          hint={hint}
          at={['notifications', 'desktop']}
          value={notifications.desktop}
          onEnable={ask}
        />
        <Switch label="Sound" at={['notifications', 'sound']} value={notifications.sound} />
        <Entry
          label="Stalled after"
          hint="Seconds without progress. 0 is never."
          at={['stall_seconds']}
          value={`${stall_seconds}`}
          read={Number}
          type="number"
          min={0}
        />
      </section>
    </>
  );
}

interface Props {
  page: string;
  setPage(page: string): void;
  onClose(): void;
}

export function SettingsDialog({ page, setPage, onClose }: Props) {
  const hostSession = useHostSession();
  const { api } = hostSession.client;
  const { local } = hostSession.appWindow;
  const ofHost = useHost(({ state }) => state.settings.user);
  const ofWindow = useLocal(({ state }) => state.settings.user);
  const config = ofHost &&
    ofWindow && { ...ofHost, appearance: ofWindow.appearance, notifications: ofWindow.notifications };
  const broken = useHost(({ state }) => state.problems.config?.message);
  const [agents, setAgents] = useState<AgentInfo[]>([]);
  const [file, setFile] = useState('config.toml');
  const [error, setError] = useState<string | null>(null);
  const dialog = useRef<HTMLDialogElement>(null);
  const title = useId();

  useEffect(() => {
    dialog.current?.showModal();
    const fail = (error: unknown) => setError(messageOf(error));
    api.settings.file({}).then(({ path }) => setFile(path), fail);
    api.agents.list({}).then((all) => setAgents(all.toSorted((a, b) => Number(!a.path) - Number(!b.path))), fail);
  }, [api]);

  const save = async (key: string[], value: Setting) => {
    setError(null);
    try {
      const owner = key[0] === 'appearance' || key[0] === 'notifications' ? local : hostSession;
      await owner.client.api.settings.set({ key, value });
      if (key[0] === 'agents') await hostSession.findAgents();
    } catch (error) {
      // Leaving a field by closing the dialog saves it too, and that must not fail unseen.
      if (dialog.current?.open) setError(messageOf(error));
      else hostSession.ui.update({ error: messageOf(error) });
    }
  };
  const agent = agents.find(({ id }) => id === page);
  const hermes = agents.find(({ id, path }) => id === 'hermes' && path);
  const assistants = hermes ? [{ ...hermes, id: 'assistants', name: 'Assistants' }] : [];
  const Page = page === 'assistants' ? ServiceSettings : General;

  return (
    <dialog
      ref={dialog}
      className="settings"
      aria-labelledby={title}
      onCancel={() => (document.activeElement as HTMLElement).blur()}
      onClose={({ target, currentTarget }) => target === currentTarget && onClose()}
    >
      <header>
        <h2 id={title}>Settings</h2>
        <HostTag />
        <span className="truncate" title={file}>
          {file}
        </span>
        <IconButton icon={X} label="Close settings" onClick={() => dialog.current?.close()} />
      </header>
      <nav aria-label="Settings pages">
        {[
          { id: 'general', name: 'General', path: file },
          { id: 'hosts', name: 'Hosts', path: file },
          { id: 'devices', name: 'Devices', path: file },
          { id: 'tasks', name: 'Tasks', path: file },
          ...assistants,
          ...agents,
        ].map(({ id, name, path }) => (
          <button
            key={id}
            type="button"
            className="truncate"
            aria-current={id === page}
            data-tone={path ? undefined : 'quiet'}
            onClick={() => setPage(id)}
          >
            {name}
          </button>
        ))}
      </nav>
      <div className="settings-page">
        {(error ?? broken) && (
          <p role="alert" data-tone="failure">
            {error ?? broken}
          </p>
        )}
        <SaveSetting value={save}>
          {config &&
            (agent ? (
              <AgentSettings key={agent.id} agent={agent} config={config} />
            ) : page === 'hosts' ? (
              <HostSettings />
            ) : page === 'devices' ? (
              <HostSessionContext value={local}>
                <DeviceSettings />
              </HostSessionContext>
            ) : page === 'tasks' ? (
              <TaskSettings config={config} close={() => dialog.current?.close()} />
            ) : (
              <Page config={config} />
            ))}
        </SaveSetting>
      </div>
    </dialog>
  );
}
