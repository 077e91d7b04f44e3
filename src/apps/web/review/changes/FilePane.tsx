import {
  Binary,
  FileX,
  FolderGit2,
  ListMinus,
  ListPlus,
  type LucideIcon,
  Square,
  SquareCheck,
  Trash2,
  UnfoldVertical,
  Weight,
} from 'lucide-react';
import type { ChangedFile } from '../../../../protocol/checkout.ts';
import { useSource } from '../../app/store.ts';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { ShortButton, visible } from '../elements.tsx';
import { DiffView } from './DiffView.tsx';
import type { Draft } from './draft.ts';
import { STAGED } from './FileList.tsx';
import type { FileDiff } from './file-diff.ts';
import type { Reading } from './reading.ts';

interface Props {
  reading: Reading;
  draft: Draft;
  file: ChangedFile;
  split: boolean;
}

function whyNoLines({ content, from, change }: ChangedFile, diff: FileDiff): [LucideIcon, string, string] | null {
  if (content === 'binary') return [Binary, 'Binary file', 'It is not text, or it is over 16 MB.'];
  if (content === 'repository') return [FolderGit2, 'Submodule', 'It is a repository of its own. Review it there.'];
  if (diff.tooLarge) return [Weight, 'Too large to show', 'Its diff is over 16 MB.'];
  if (diff.lines.length > 0) return null;
  if (from || diff.modes) return [FileX, 'No line changed', from ? 'It was only renamed.' : 'Only its mode changed.'];
  return [FileX, 'No line changed', change === 'modified' ? 'Its text is as it was.' : 'The file is empty.'];
}

export function FilePane({ reading, draft, file, split }: Props) {
  const { diff: latest, scope, whole } = useSource(reading, (state) => state);
  const diff = latest?.path === file.path ? latest : null;
  const { path, from, change, staged, viewed } = file;
  const facts = [from ? `renamed from ${visible(from)}` : change, diff?.modes && `mode ${diff.modes}`, STAGED[staged]];
  const [icon, title, why] = (diff && whyNoLines(file, diff)) ?? [];
  // A file with one side has nothing to put beside it.
  const twoSided = !['added', 'untracked', 'deleted'].includes(change);

  return (
    <section className="file-pane" aria-label={`Changes to ${path}`}>
      <div className="changes-bar">
        <h3 className="truncate" title={path}>
          {visible(path)} <small>{facts.filter(Boolean).join(' · ')}</small>
        </h3>
        {twoSided && file.content === 'text' && (
          <IconButton
            icon={UnfoldVertical}
            label="Whole file"
            aria-pressed={whole}
            onClick={() => reading.toggleWhole()}
          />
        )}
        {reading.canChange && scope !== 'staged' && (
          <IconButton icon={Trash2} label="Discard file" data-once onClick={() => reading.discard(file)} />
        )}
        {reading.canChange && scope !== 'unstaged' && staged !== 'none' && (
          <ShortButton
            icon={ListMinus}
            title="Unstage"
            aria-label="Unstage file"
            onClick={() => reading.stage('unstage', file)}
          />
        )}
        {reading.canChange && scope !== 'staged' && staged !== 'all' && (
          <ShortButton
            icon={ListPlus}
            title="Stage"
            aria-label="Stage file"
            onClick={() => reading.stage('stage', file)}
          />
        )}
        <button
          data-changes
          type="button"
          className="button"
          aria-pressed={viewed}
          onClick={() => reading.toggleViewed()}
        >
          {viewed ? <SquareCheck /> : <Square />}
          Viewed
        </button>
      </div>
      {icon && title ? (
        <EmptyState icon={icon} title={title}>
          <p>{why}</p>
        </EmptyState>
      ) : (
        diff && (
          <DiffView
            key={path}
            reading={reading}
            draft={draft}
            file={file}
            lines={diff.lines}
            split={split && twoSided}
          />
        )
      )}
    </section>
  );
}
