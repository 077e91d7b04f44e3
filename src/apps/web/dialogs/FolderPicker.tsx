import { CornerLeftUp, Folder, FolderGit2, History } from 'lucide-react';
import { useCallback, useRef, useState } from 'react';
import { THIS_HOST } from '../../../protocol/host.ts';
import { useHostSession } from '../app/context.ts';
import { Failure } from '../ui/Failure.tsx';
import { useResult } from '../ui/result.ts';
import { Select } from '../ui/Select.tsx';
import { useSubmit } from '../ui/submit.ts';
import { arrowsAmongSuggestions, Footer, Suggestion, VERBATIM } from './form-controls.tsx';

const RECENT_SHOWN = 5;

export function FolderPicker({ close }: { close(): void }) {
  const [hostSession, setHostSession] = useState(useHostSession());
  const hosts = hostSession.appWindow.hostSessions.filter(
    (each) => each === hostSession || (each.online && !each.observing),
  );
  const { workspaces } = hostSession.client.api;
  const input = useRef<HTMLInputElement>(null);
  const [path, setPath] = useState('');
  const { busy, error, submit } = useSubmit();
  const { client } = hostSession;
  const recent = useResult(useCallback(() => client.api.workspaces.recent({}), [client])).value ?? [];
  const { value: listing, error: unlisted } = useResult(
    useCallback(() => client.api.workspaces.browse({ path }), [client, path]),
  );

  const open = (path: string) =>
    submit(async () => {
      const { id } = await workspaces.open({ path });
      close();
      hostSession.showWorkspace(id);
    });
  const enter = (folder: string) => {
    setPath(`${folder}/`);
    input.current?.focus();
  };
  const listed = listing?.path.replace(/\/$/, '');

  return (
    <form onSubmit={open(path.trim())} onKeyDown={arrowsAmongSuggestions}>
      <div className="dialog-heading">
        <h2>Open a workspace</h2>
        {hosts.length > 1 && (
          <Select
            label="Host"
            value={hostSession.host ?? THIS_HOST}
            options={Object.fromEntries(hosts.map(({ host }) => [host ?? THIS_HOST, `on ${host ?? 'this host'}`]))}
            onChange={(name) =>
              setHostSession(hostSession.appWindow.find(name === THIS_HOST ? null : name) ?? hostSession)
            }
          />
        )}
      </div>
      <label>
        Project directory
        <input
          ref={input}
          // biome-ignore lint/a11y/noAutofocus: it is the first field of a dialog.
          autoFocus
          required
          placeholder="~/code/project"
          value={path}
          onChange={({ target }) => setPath(target.value)}
          {...VERBATIM}
        />
      </label>
      <div className="suggestions tall">
        {!path && recent.length > 0 && <h3 className="caption">Recent</h3>}
        {!path &&
          recent
            .slice(0, RECENT_SHOWN)
            .map((known) => (
              <Suggestion
                key={known}
                icon={History}
                title={known.split('/').at(-1) || known}
                detail={known}
                onClick={open(known)}
              />
            ))}
        {listing && <h3 className="caption truncate">{listing.path}</h3>}
        {listing?.folders.map(({ name, repository }) => (
          <Suggestion
            key={name}
            icon={repository ? FolderGit2 : Folder}
            title={name}
            detail={repository ? 'repository' : undefined}
            onClick={() => enter(`${listed}/${name}`)}
          />
        ))}
        {listed && (
          <Suggestion icon={CornerLeftUp} title="Up one folder" onClick={() => enter(listed.replace(/\/[^/]*$/, ''))} />
        )}
        {listing?.truncated && <p>There are more. Type the start of a name.</p>}
        {unlisted && <p>{unlisted}</p>}
      </div>
      <Failure>{error}</Failure>
      <Footer action="Open" busy={busy} close={close} />
    </form>
  );
}
