import { FileQuestion } from 'lucide-react';
import { useLayoutEffect, useRef } from 'react';
import type { FileContent } from '../../../protocol/contract/files.ts';
import { useSource } from '../app/store.ts';
import { EmptyState } from '../ui/EmptyState.tsx';
import type { FileBuffer } from './buffer.ts';
import { showLine } from './editor.ts';

const amount = (bytes: number) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1024)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`;

function Unopenable({ disk: { kind, size } }: { disk: FileContent }) {
  const [title, why] =
    kind === 'missing'
      ? ['This file does not exist', 'It was deleted or moved. If it comes back, it opens here.']
      : kind === 'binary'
        ? ['This is a binary file', `It holds ${amount(size)} that is not UTF-8 text.`]
        : ['This file is too large', `It holds ${amount(size)}, and the editor's limit is 16 MB.`];
  return (
    <EmptyState icon={FileQuestion} title={title}>
      <p>{why}</p>
    </EmptyState>
  );
}

export function FileView({ buffer }: { buffer: FileBuffer }) {
  const { disk, view, overlaps, gone, atRisk, arriving, error } = useSource(buffer, (state) => state);
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (view) frame.current?.replaceChildren(view.dom);
  }, [view]);
  useLayoutEffect(() => {
    if (!view || !arriving) return;
    buffer.update({ arriving: null });
    if (arriving.line) showLine(view, arriving.line);
    if (arriving.keyboard.waiting) view.focus();
  }, [buffer, view, arriving]);
  const deleted = disk?.kind === 'missing';

  return (
    <div className="side-panel-column">
      {overlaps > 0 && (
        <div className="side-panel-bar file-notice" role="alert">
          <span data-tone="attention">
            You and another program changed the same lines{overlaps > 1 && ` in ${overlaps} places`}. Yours have line
            numbers. Choose, then save.
          </span>
          <button type="button" className="button" onClick={() => buffer.settle('mine')}>
            Keep all mine
          </button>
          <button type="button" className="button" onClick={() => buffer.settle('theirs')}>
            Use all theirs
          </button>
        </div>
      )}
      {gone && (
        <div className="side-panel-bar file-notice" role="alert">
          <span data-tone="attention">
            {deleted ? 'This file was deleted while you edited it.' : 'This file is no longer text that can be edited.'}
          </span>
          <button type="button" className="button" onClick={() => buffer.discardEdits()}>
            Discard mine
          </button>
          {deleted && (
            <button type="button" className="button" onClick={() => buffer.saveAgain()}>
              Save it again
            </button>
          )}
        </div>
      )}
      {atRisk && (
        <p className="side-panel-bar file-notice" role="alert" data-tone="attention">
          The browser has no room to keep these edits. Save them before you close this window or the workspace.
        </p>
      )}
      {error && (
        <p className="side-panel-bar file-notice" role="alert" data-tone="failure">
          {error}
        </p>
      )}
      {view ? <div ref={frame} className="file-editor" /> : disk && <Unopenable disk={disk} />}
    </div>
  );
}
