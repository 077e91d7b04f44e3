import { useEffect, useRef, useState } from 'react';
import type { HostKind } from '../../../protocol/host.ts';
import { useHostSession } from '../app/context.ts';
import { Footer, VERBATIM } from '../dialogs/form-controls.tsx';
import { Failure } from '../ui/Failure.tsx';
import { useSubmit } from '../ui/submit.ts';
import { openHostDialog } from './state.ts';

const BY_SSH = {
  target: 'SSH target',
  example: 'me@build.example.com, or an alias',
  file: 'SSH config file',
  usual: 'Optional. By default ~/.ssh/config',
};

const KINDS = {
  ssh: {
    ...BY_SSH,
    title: 'SSH',
    about: 'Agents there keep working when this machine sleeps. Paddock asks before it installs itself.',
  },
  plain: {
    ...BY_SSH,
    title: 'SSH, with nothing installed',
    about: 'Its panes end with the connection, and have no history, files or checkouts.',
  },
  url: {
    title: 'A served host',
    about: 'Run "paddock pair" there for a link.',
    target: 'Link',
    example: 'https://…/#token=…',
    file: 'Certificate authority file',
    usual: 'Optional. For a certificate of your own',
  },
};

export function AddForm({ close }: { close(): void }) {
  const { local } = useHostSession().appWindow;
  const form = useRef<HTMLFormElement>(null);
  const [kind, setKind] = useState<HostKind>('ssh');
  const { busy, error, submit } = useSubmit();
  const words = KINDS[kind];
  /** Closing the form gives up the attempt that is under way. */
  const abandon = useRef<() => void>(null);
  useEffect(() => () => abandon.current?.(), []);

  const add = submit(async () => {
    const fields = new FormData(form.current ?? undefined);
    const read = (field: string) => `${fields.get(field)}`.trim();
    const [name, target, file] = [read('name'), read('target'), read('file') || undefined];
    const via = kind === 'url' ? { url: target, ca: file } : { ssh: target, config: file, plain: kind === 'plain' };
    const { hosts } = local.client.api;
    const remove = () => void hosts.remove({ name }).catch(() => {});
    // A name that is taken is another host's, which must stay.
    if (!Object.hasOwn(local.state.hosts, name.toLowerCase())) abandon.current = remove;
    const host = await hosts.add({ name, via }).finally(() => {
      abandon.current = null;
    });
    // A served host has no record to remove until it is paired.
    if (!form.current) return remove();
    close();
    if (host.status === 'uninstalled') openHostDialog({ type: 'install', name });
  });

  return (
    <form ref={form} onSubmit={add}>
      <h2>Add a host</h2>
      <label>
        Name
        <input name="name" required placeholder="build" {...VERBATIM} />
      </label>
      <label>
        Reached by
        <select value={kind} onChange={({ target }) => setKind(target.value as HostKind)}>
          {Object.entries(KINDS).map(([id, { title }]) => (
            <option key={id} value={id}>
              {title}
            </option>
          ))}
        </select>
      </label>
      <p>{words.about}</p>
      <label>
        {words.target}
        <input name="target" required placeholder={words.example} {...VERBATIM} />
      </label>
      <label>
        {words.file}
        <input name="file" placeholder={words.usual} {...VERBATIM} />
      </label>
      {busy && <p role="status">Connecting…</p>}
      <Failure>{error}</Failure>
      <Footer action="Add" busy={busy} close={close} />
    </form>
  );
}
