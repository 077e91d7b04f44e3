import { Users } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { statusOfGroup } from '../../../client/groups.ts';
import { type Group, hasEnded } from '../../../protocol/group.ts';
import type { Workspace } from '../../../protocol/state.ts';
import { useHost, useHostSession } from '../app/context.ts';
import { EmptyState } from '../ui/EmptyState.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Budget } from './Budget.tsx';
import { Mailbox } from './Mailbox.tsx';
import { type Role, StartDialog } from './StartDialog.tsx';
import './groups.css';

export function GroupScreen({ workspace }: { workspace: Workspace }) {
  const group = useHost(({ state }) => state.groups[workspace.id]);
  const hasMail = useHost(({ state }) => Object.values(state.mail).some((mail) => mail.workspace === workspace.id));
  const [starting, setStarting] = useState<Role | null>(null);
  const element = useRef<HTMLElement>(null);
  useEffect(() => element.current?.focus(), []);

  return (
    <div className="view">
      <section ref={element} className="group-screen" aria-label="Group and mail" tabIndex={-1}>
        {group ? (
          <section key={group.id} aria-label="Group">
            <Heading group={group} start={setStarting} />
            <Budget group={group} />
          </section>
        ) : (
          <EmptyState icon={Users} title="This workspace has no group">
            <p>A group is a main agent and its workers, under one budget, with mail between them and you.</p>
            <button data-changes type="button" className="button primary" onClick={() => setStarting('main')}>
              Start a group
            </button>
          </EmptyState>
        )}
        {(group || hasMail) && <Mailbox workspace={workspace} group={group} />}
      </section>
      {starting && <StartDialog as={starting} workspace={workspace} group={group} onClose={() => setStarting(null)} />}
    </div>
  );
}

function Heading({ group, start }: { group: Group; start(role: Role): void }) {
  const hostSession = useHostSession();
  const { api } = hostSession.client;
  const [stopping, setStopping] = useState(false);
  const { id, main, paused, workspace } = group;
  const live = main !== null && !hasEnded(main);
  const hasPanes = useHost(({ state }) => [main?.pane, ...group.workers].some((pane) => pane && pane in state.panes));
  const action = (title: string, onClick: () => void, style = '') => (
    <button data-changes type="button" className={`button ${style}`} onClick={onClick}>
      {title}
    </button>
  );
  const togglePause = () => hostSession.attempt(() => api.groups.pause({ group: id, paused: !paused }));
  const resumeMain = () => hostSession.attempt(() => api.groups.start({ workspace, how: 'resume' }));
  return (
    <header className="group-screen-heading">
      <h2>
        Group {id} <span data-tone={paused ? 'attention' : 'quiet'}>{statusOfGroup(group)}</span>
      </h2>
      {!live && main?.resumable && action('Resume the main agent', resumeMain)}
      {(hasPanes || paused) && action(paused ? 'Resume' : 'Pause', togglePause)}
      {hasPanes && action('Stop', () => setStopping(true))}
      {action(live ? 'Start a worker' : 'Start a new group', () => start(live ? 'worker' : 'main'), 'primary')}
      {stopping && (
        <FormDialog
          title={`Stop group ${id}?`}
          action="Stop the group"
          destructive
          submit={() => api.groups.stop({ group: id })}
          onClose={() => setStopping(false)}
        >
          The main agent and every worker end, and their panes are removed. Mail and checkouts stay.
        </FormDialog>
      )}
    </header>
  );
}
