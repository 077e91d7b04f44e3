import { briefLabel } from '../../../../client/names.ts';
import { useHostSession } from '../../app/context.ts';
import { useSource } from '../../app/store.ts';
import { Footer } from '../../dialogs/form-controls.tsx';
import { counted } from '../../ui/counted.ts';
import { Failure } from '../../ui/Failure.tsx';
import { useAuthor } from '../dialogs/author.tsx';
import { useLongSubmit } from '../dialogs/fields.tsx';
import { CommentCard } from './CommentCard.tsx';
import type { Draft } from './draft.ts';
import type { Reading } from './reading.ts';

export function SendComments({ reading, draft, close }: { reading: Reading; draft: Draft; close(): void }) {
  const { client, ui } = useHostSession();
  const comments = useSource(reading, ({ comments }) => comments);
  const inCheckout = useAuthor(reading.subject.checkout);
  const author = reading.subject.task ? undefined : inCheckout;
  const { busy, error, submit } = useLongSubmit();
  const send = submit(async () => {
    const pane = await client.api.review.sendComments({ ...reading.subject, pane: author?.pane });
    close();
    ui.update({
      notice: `Queued ${counted(comments.length, 'comment')} for ${pane ? briefLabel(pane) : 'the task'}, as one prompt.`,
    });
    await reading.refresh();
  });
  return (
    <form onSubmit={send}>
      <h2>Send {counted(comments.length, 'comment')}</h2>
      <div className="dialog-scroll">
        {comments.map((comment) => (
          <CommentCard key={comment.id} reading={reading} draft={draft} comment={comment} onEdit={close} />
        ))}
      </div>
      {author?.field}
      <Failure>{error}</Failure>
      <Footer action="Send" busy={busy} close={close} />
    </form>
  );
}
