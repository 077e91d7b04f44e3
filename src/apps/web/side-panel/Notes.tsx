import { useEffect, useState } from 'react';
import type { Workspace } from '../../../protocol/state.ts';
import { useHost, useHostSession, useOnline } from '../app/context.ts';
import { useSource } from '../app/store.ts';
import { NoteSaver } from './note-saver.ts';

export function Notes({ workspace, active }: { workspace: Workspace; active: boolean }) {
  const { client } = useHostSession();
  const [keeper] = useState(() => new NoteSaver(client, workspace.id));
  const { text, unsaved, problem } = useSource(keeper, (state) => state);
  const online = useOnline();
  const revision = useHost(({ state }) => state.notes[workspace.id]?.revision);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a save in another window is a reason to sync.
  useEffect(() => {
    if (online && (active || keeper.getSnapshot().unsaved)) void keeper.sync();
  }, [keeper, online, active, revision]);

  return (
    <section className="side-panel-column" aria-label="Notes">
      <div className="side-panel-bar">
        <h2>Notes</h2>
        <span className="truncate" data-tone={problem ? 'attention' : 'quiet'} role={problem ? 'alert' : undefined}>
          {problem ?? (unsaved ? 'Saving…' : 'Saved')}
        </span>
      </div>
      <textarea
        className="side-panel-notes"
        aria-label={`Notes on ${workspace.name}`}
        placeholder="Saved as you type, on the host and outside the repository."
        value={text ?? ''}
        disabled={text === null}
        onChange={({ target }) => keeper.edit(target.value)}
      />
    </section>
  );
}
