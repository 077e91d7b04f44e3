import { Pencil, X } from 'lucide-react';
import type { Comment } from '../../../../protocol/checkout.ts';
import { useSource } from '../../app/store.ts';
import { IconButton } from '../../ui/IconButton.tsx';
import { visible } from '../elements.tsx';
import { type Draft, editComment } from './draft.ts';
import { spotLabel } from './lines.ts';
import type { Reading } from './reading.ts';

interface Props {
  reading: Reading;
  draft: Draft;
  comment: Comment;
  note?: string;
  onEdit?(): void;
}

export function CommentCard({ reading, draft, comment, note, onEdit }: Props) {
  const writing = useSource(draft, ({ text }) => text !== '');
  return (
    <div className="comment">
      <div>
        <small>
          {visible(comment.path)}:{spotLabel(comment)}
          {note && ` · ${note}`}
        </small>
        <p data-tone="plain">{comment.text}</p>
      </div>
      <IconButton
        data-changes
        icon={Pencil}
        label="Edit the comment"
        disabled={writing}
        onClick={() => {
          onEdit?.();
          editComment(draft, comment);
        }}
      />
      <IconButton data-changes icon={X} label="Delete the comment" onClick={() => reading.deleteComment(comment)} />
    </div>
  );
}
