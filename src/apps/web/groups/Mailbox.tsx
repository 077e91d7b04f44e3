import { useMemo, useState } from 'react';
import { mailIn } from '../../../client/groups.ts';
import { briefLabel } from '../../../client/names.ts';
import type { Group } from '../../../protocol/group.ts';
import { type Envelope, PUBLISHED_MAIL } from '../../../protocol/mail.ts';
import type { Workspace } from '../../../protocol/state.ts';
import { useHost } from '../app/context.ts';
import { useGradually } from '../ui/gradually.ts';
import { Select } from '../ui/Select.tsx';
import { Composer } from './Composer.tsx';
import { Message } from './Message.tsx';

const MESSAGES_AT_ONCE = 40;

export function Mailbox({ workspace, group }: { workspace: Workspace; group: Group | undefined }) {
  const mail = useHost(({ state }) => state.mail);
  const latest = useMemo(() => mailIn(mail, workspace.id), [mail, workspace.id]);
  // One that is being read or answered stays when newer mail pushes it out.
  const [opened, setOpened] = useState<Envelope[]>([]);
  const shown = useGradually([...latest, ...opened.filter(({ id }) => !mail[id])], MESSAGES_AT_ONCE);
  const isOpen = ({ id }: Envelope) => opened.some((other) => other.id === id);
  const toggle = (envelope: Envelope) =>
    setOpened(isOpen(envelope) ? opened.filter(({ id }) => id !== envelope.id) : [...opened, envelope]);

  return (
    <section aria-label="Mail">
      <header className="group-screen-heading">
        <h2>Mail</h2>
        <span className="caption">Opening a message marks nothing.</span>
      </header>
      {group && <NewMessage workspace={workspace} group={group} />}
      {shown.length === 0 && <p data-tone="quiet">No mail yet. A member gets its own by asking for it.</p>}
      <ul className="messages">
        {shown.map((envelope) => (
          <Message key={envelope.id} envelope={envelope} open={isOpen(envelope)} toggle={() => toggle(envelope)} />
        ))}
      </ul>
      {latest.length >= PUBLISHED_MAIL && (
        <p data-tone="quiet">
          These are the latest {PUBLISHED_MAIL}, and older ones that wait for you. <code>paddock mail ls</code> lists
          all.
        </p>
      )}
    </section>
  );
}

function NewMessage({ workspace, group }: { workspace: Workspace; group: Group }) {
  const panes = useHost(({ state }) => state.panes);
  const [to, setTo] = useState('main');
  // A recipient that has left stays chosen, so that its draft is refused and goes to nobody else.
  const options: Record<string, string> = { main: 'To main' };
  for (const id of group.workers) if (panes[id]) options[id] = `To ${briefLabel(panes[id])}`;
  options[to] ??= 'To a worker that has left';
  return (
    <Composer label="New message" address={{ path: workspace.path, to }}>
      <Select label="Recipient" value={to} options={options} onChange={setTo} />
    </Composer>
  );
}
