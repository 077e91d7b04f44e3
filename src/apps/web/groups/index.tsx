// A workspace's group and its mail. The shell loads this file at once, and the screen when it is opened.

import { Users } from 'lucide-react';
import { mailIn } from '../../../client/groups.ts';
import { awaitsUser } from '../../../protocol/mail.ts';
import { useHost, useHostSession, useUi } from '../app/context.ts';
import { deferred } from '../app/deferred.tsx';
import type { HostSession } from '../app/host-session.ts';

const TITLE = 'Group and mail';

export const GroupScreen = deferred(async () => (await import('./GroupScreen.tsx')).GroupScreen);

export function GroupButton({ workspace }: { workspace: string }) {
  const hostSession = useHostSession();
  const shown = useUi(({ view, home }) => view === 'group' && !home);
  const waiting = useHost(({ state }) => mailIn(state.mail, workspace).filter(awaitsUser).length);
  return (
    <button
      type="button"
      className="icon-button bell"
      aria-label={waiting > 0 ? `${TITLE}: ${waiting} for you` : TITLE}
      title={TITLE}
      aria-pressed={shown}
      onClick={() => hostSession.toggleView('group')}
    >
      <Users />
      {waiting > 0 && (
        <span className="count" data-tone="attention">
          {waiting}
        </span>
      )}
    </button>
  );
}

export function registerGroupCommands(hostSession: HostSession): void {
  hostSession.commands.add({
    id: 'group',
    section: 'Group',
    title: TITLE,
    detail: 'Workers, their budget, and who wrote to whom',
    icon: Users,
    readOnly: true,
    available: () => hostSession.project !== undefined,
    run: () => hostSession.toggleView('group'),
  });
}
