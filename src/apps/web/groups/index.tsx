// A workspace's group and its mail. The shell loads this file at once, and the screen when it is opened.

import { Users } from 'lucide-react';
import { awaitsUser, type Envelope } from '../../../protocol/mail.ts';
import { useHost, useHostSession, useUi } from '../app/context.ts';
import { deferred } from '../app/deferred.tsx';
import type { HostSession } from '../app/host-session.ts';

import { grouping } from '../app/selectors.ts';

const mailOf = grouping<Envelope>(({ workspace }) => workspace);

const TITLE = 'Group and mail';

export const GroupScreen = deferred(async () => (await import('./GroupScreen.tsx')).GroupScreen);

/** In the sidebar, under a workspace that has a group or mail. The palette leads there from any other. */
export function GroupRow({ workspace, current }: { workspace: string; current: boolean }) {
  const hostSession = useHostSession();
  const shown = useUi(({ view, home }) => current && view === 'group' && !home);
  const inUse = useHost(({ state }) => workspace in state.groups || mailOf(state.mail, workspace).length > 0);
  const waiting = useHost(({ state }) => mailOf(state.mail, workspace).filter(awaitsUser).length);
  if (!inUse) return null;
  const open = () => {
    hostSession.showWorkspace(workspace);
    if (!shown) hostSession.showView('group');
  };
  return (
    <li>
      <button
        type="button"
        className="row group-row"
        aria-label={waiting > 0 ? `${TITLE}: ${waiting} for you` : TITLE}
        aria-current={shown}
        onClick={open}
      >
        <Users />
        <span className="truncate">{TITLE}</span>
        {waiting > 0 && <span className="count" data-tone="attention" data-shows={waiting} />}
      </button>
    </li>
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
