import { Columns2, Ellipsis, Eye, Keyboard, ListMinus, ListPlus, MessageSquare, Trash2 } from 'lucide-react';
import type { Scope } from '../../../../protocol/checkout.ts';
import { useHostSession } from '../../app/context.ts';
import { useSource } from '../../app/store.ts';
import { clockTime } from '../../ui/Age.tsx';
import { counted } from '../../ui/counted.ts';
import { IconButton } from '../../ui/IconButton.tsx';
import { Menu, type MenuItem } from '../../ui/Menu.tsx';
import { Modal } from '../../ui/Modal.tsx';
import { Select } from '../../ui/Select.tsx';
import { LineCounts } from '../elements.tsx';
import { reviewing } from '../state.ts';
import type { Draft } from './draft.ts';
import { KeySheet } from './KeySheet.tsx';
import type { Reading } from './reading.ts';
import { SendComments } from './SendComments.tsx';

interface Props {
  reading: Reading;
  draft: Draft;
  base: string | null;
  narrow: boolean;
}

export function Toolbar({ reading, draft, base, narrow }: Props) {
  const hostSession = useHostSession();
  const { scope, changes, comments, dialog } = useSource(reading, (state) => state);
  const split = useSource(reviewing, ({ split }) => split);
  const setDialog = (wanted: typeof dialog) => reading.update({ dialog: wanted });
  const files = changes?.files ?? [];
  const total = (which: 'added' | 'removed') => files.reduce((sum, file) => sum + file[which], 0);
  const viewed = files.filter(({ viewed }) => viewed).length;
  const scopes = {
    uncommitted: 'Uncommitted',
    ...(!reading.readOnly && { staged: 'Staged', unstaged: 'Unstaged' }),
    base: `Against ${base ?? 'the base'}`,
    ...(!reading.readOnly && { since: 'Since I last looked' }),
  } as Record<Scope, string>;

  const markLooked = () =>
    hostSession.attempt(async () => {
      const marked = await reading.markLooked();
      const notice = marked ? 'Marked as seen.' : 'More has changed meanwhile, so it was not marked as seen.';
      hostSession.ui.update({ notice });
      await reading.refresh();
    });
  const offer = (when: boolean, item: MenuItem) => (when ? [item] : []);
  const changing = reading.canChange && files.length > 0;
  const sections = [
    [
      ...offer(changing && scope !== 'staged', {
        title: 'Stage all',
        icon: ListPlus,
        run: () => reading.stage('stage'),
      }),
      ...offer(changing && scope !== 'unstaged', {
        title: 'Unstage all',
        icon: ListMinus,
        run: () => reading.stage('unstage'),
      }),
      ...offer(changing && scope !== 'staged', { title: 'Discard all', icon: Trash2, run: () => reading.discard() }),
    ],
    [
      ...offer(reading.canMarkLooked, { title: 'Mark all as seen', icon: Eye, run: markLooked }),
      { title: 'Keys', icon: Keyboard, run: () => setDialog('keys') },
    ],
  ];

  return (
    <div className="changes-bar">
      <Select label="Scope" value={scope} options={scopes} onChange={(chosen) => reading.setScope(chosen)} />
      <span className="changes-total truncate">
        {files.length > 0 && (
          <>
            {!narrow && <span>{counted(files.length, 'file')}</span>}
            <LineCounts added={total('added')} removed={total('removed')} />
            {!narrow && viewed > 0 && <span>{viewed} viewed</span>}
          </>
        )}
        {!narrow && changes && scope === 'since' && (
          <span>{changes.lookedAt ? `since ${clockTime(changes.lookedAt)}` : 'This is your first look'}</span>
        )}
      </span>
      {comments.length > 0 && (
        <button
          data-changes
          type="button"
          className="button"
          aria-label={`Send ${counted(comments.length, 'comment')}`}
          onClick={() => setDialog('comments')}
        >
          <MessageSquare />
          {narrow ? comments.length : `Send ${counted(comments.length, 'comment')}`}
        </button>
      )}
      {!narrow && (
        <IconButton
          icon={Columns2}
          label="Side by side"
          aria-pressed={split}
          onClick={() => reviewing.update({ split: !split })}
        />
      )}
      <Menu icon={Ellipsis} label="More for these changes" sections={sections} />
      {dialog && (
        <Modal
          label={dialog === 'keys' ? 'Keys of a review' : 'Send comments'}
          className="dialog-checkout"
          focus="[type=submit]"
          onClose={() => setDialog(null)}
        >
          {(close) =>
            dialog === 'keys' ? (
              <KeySheet close={close} />
            ) : (
              <SendComments reading={reading} draft={draft} close={close} />
            )
          }
        </Modal>
      )}
    </div>
  );
}
