import { useEffect, useMemo, useRef } from 'react';
import { useSource } from '../../app/store.ts';
import { Failure } from '../../ui/Failure.tsx';
import { useSubmit } from '../../ui/submit.ts';
import { TextBox } from '../../ui/TextBox.tsx';
import { visible } from '../elements.tsx';
import { type Draft, NO_DRAFT } from './draft.ts';
import { linesAt, spotLabel } from './lines.ts';
import type { Reading } from './reading.ts';

/** The most that the server takes, which one minified line can exceed. */
const LONGEST_QUOTE = 20_000;

/** It sits under the diff and not in it, so that no change of the file, and no scrolling, takes it from the writer. */
export function Composer({ reading, draft, onDone }: { reading: Reading; draft: Draft; onDone(): void }) {
  const { on: chosen, text } = useSource(draft, (state) => state);
  const diff = useSource(reading, ({ diff }) => diff);
  const box = useRef<HTMLTextAreaElement>(null);
  const { busy, error, submit } = useSubmit();
  useEffect(() => void (chosen && box.current?.focus()), [chosen]);
  const on = useMemo(() => {
    const [first] = chosen && diff?.path === chosen.path ? linesAt(diff.lines, chosen) : [];
    return chosen && { ...chosen, line: first?.[chosen.side] ?? chosen.line };
  }, [chosen, diff]);
  if (!on) return null;

  const close = () => {
    draft.update(NO_DRAFT);
    onDone();
  };
  const save = submit(async () => {
    await reading.saveComment({ ...on, quote: on.quote.slice(0, LONGEST_QUOTE), text });
    if (draft.getSnapshot().text === text) close();
  });
  return (
    // Escape leaves what was written, and only an empty comment is dropped.
    <form className="composer" onSubmit={save} onKeyDown={({ key }) => key === 'Escape' && (text ? onDone() : close())}>
      {/* biome-ignore lint/a11y/noLabelWithoutControl: `TextBox` is a textarea. */}
      <label>
        <small className="truncate">
          Comment on {visible(on.path)}:{spotLabel(on)}
        </small>
        <TextBox ref={box} value={text} onChange={({ target }) => draft.update({ text: target.value })} />
      </label>
      <button type="button" className="button" onClick={close}>
        Cancel
      </button>
      <button type="submit" className="button primary" aria-disabled={busy}>
        Save
      </button>
      <Failure>{error}</Failure>
    </form>
  );
}
