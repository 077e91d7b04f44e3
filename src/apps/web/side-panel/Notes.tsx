import { useEffect, useLayoutEffect, useRef, useState } from 'react';
import type { Workspace } from '../../../protocol/state.ts';
import { useHost, useHostSession, useOnline } from '../app/context.ts';
import { useSource } from '../app/store.ts';
import { NoteSaver } from './note-saver.ts';

/** Replaces only the part that differs. Setting `value` would move the cursor to the end. */
function showText(field: HTMLTextAreaElement, text: string): void {
  const { value } = field;
  if (value === text) return;
  const shorter = Math.min(value.length, text.length);
  let [head, tail] = [0, 0];
  while (head < shorter && value[head] === text[head]) head++;
  while (head + tail < shorter && value.at(-1 - tail) === text.at(-1 - tail)) tail++;
  field.setRangeText(text.slice(head, text.length - tail), head, value.length - tail, 'preserve');
}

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
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (field.current) showText(field.current, text ?? '');
  }, [text]);

  return (
    <section className="side-panel-column" aria-label="Notes">
      <div className="side-panel-bar">
        <h2>Notes</h2>
        <span className="truncate" data-tone={problem ? 'attention' : 'quiet'} role={problem ? 'alert' : undefined}>
          {problem ?? (unsaved ? 'Saving…' : 'Saved')}
        </span>
      </div>
      <textarea
        ref={field}
        className="side-panel-notes"
        aria-label={`Notes on ${workspace.name}`}
        placeholder="Saved as you type, on the host and outside the repository."
        disabled={text === null}
        onChange={({ target }) => keeper.edit(target.value)}
      />
    </section>
  );
}
