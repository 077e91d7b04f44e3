import { Ellipsis, Server, ServerOff } from 'lucide-react';
import { useHostSession, useLocal } from '../app/context.ts';
import { Menu } from '../ui/Menu.tsx';
import { hostActions } from './index.tsx';
import { statusWord, toneOfHost, useHostRecord } from './state.ts';

/** Stands above another host's workspaces, in the sidebar or the rail. */
export function HostHeading({ name, rail }: { name: string | null; rail?: boolean }) {
  const { appWindow } = useHostSession();
  const host = useHostRecord(name);
  const observing = useLocal(({ observing }) => observing);
  if (!host) return null;
  const word = host.status === 'online' && !host.question ? host.outdated && 'outdated' : statusWord(host);
  const Icon = host.status === 'online' ? Server : ServerOff;
  const title = [host.name, host.target, statusWord(host), host.detail].filter(Boolean).join(' · ');
  return (
    <li className="host-heading" title={title}>
      <Icon data-tone={toneOfHost(host)} />
      <span className={rail ? 'unseen' : 'truncate'}>{host.name}</span>
      {word && (
        <span className={rail ? 'unseen' : 'host-status'} data-tone={toneOfHost(host)}>
          {word}
        </span>
      )}
      {!rail && !observing && (
        <Menu
          icon={Ellipsis}
          label={`Actions for the host ${host.name}`}
          sections={() => [hostActions(appWindow, host)]}
        />
      )}
    </li>
  );
}
