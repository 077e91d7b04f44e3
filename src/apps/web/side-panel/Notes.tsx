import { useEffect, useState } from 'react';
import type { Workspace } from '../../../protocol/state.ts';
import { useOnline, useWorkbench } from '../app/context.ts';
import { useSource } from '../app/store.ts';
import { NoteKeeper } from './note-keeper.ts';

export function Notes({ workspace, active }: { workspace: Workspace; active: boolean }) {
  const { client } = useWorkbench();
  const [keeper] = useState(() => new NoteKeeper(client, workspace.id));
  const { text, unsaved, problem } = useSource(keeper, (state) => state);
  const online = useOnline();
  useEffect(() => {
    if (online && (active || keeper.getSnapshot().unsaved)) void keeper.sync();
  }, [keeper, online, active]);

  return (
    <section className="beside-column" aria-label="Notes">
      <div className="beside-bar">
        <h2>Notes</h2>
        <span className="truncate" data-tone={problem ? 'attention' : 'quiet'} role={problem ? 'alert' : undefined}>
          {problem ?? (unsaved ? 'Saving…' : 'Saved')}
        </span>
      </div>
      <textarea
        className="beside-notes"
        aria-label={`Notes on ${workspace.name}`}
        placeholder="Saved as you type, on the host and outside the repository."
        value={text ?? ''}
        disabled={text === null}
        onChange={({ target }) => keeper.edit(target.value)}
        onFocus={() => keeper.sync()}
      />
    </section>
  );
}
