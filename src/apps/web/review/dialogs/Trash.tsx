import { Trash2 } from 'lucide-react';
import { useCallback, useState } from 'react';
import { checkoutName } from '../../../../client/checkouts.ts';
import type { TrashEntry } from '../../../../protocol/checkout.ts';
import { age, listed, sizeOf } from '../../../../protocol/text.ts';
import { useHostSession } from '../../app/context.ts';
import { counted } from '../../ui/counted.ts';
import { Failure } from '../../ui/Failure.tsx';
import { FormDialog } from '../../ui/FormDialog.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { useOneClick } from '../../ui/repeated-click.ts';
import { useResult } from '../../ui/result.ts';
import { restoreFromTrash } from '../actions.ts';
import { CloseFooter, visible } from '../elements.tsx';
import { useLongSubmit } from './fields.tsx';

const sizeOfAll = (entries: TrashEntry[]) => sizeOf(entries.reduce((sum, { bytes }) => sum + bytes, 0));

const titleOf = (entry: TrashEntry) =>
  entry.kind === 'discard' ? visible(listed(entry.files, 3)) : (entry.task?.title ?? checkoutName(entry));

function detailOf(entry: TrashEntry): string {
  const { kind, at, bytes, leftOut, expiresAt } = entry;
  const branch = checkoutName(entry);
  return [
    // Alternatives share a title.
    ...(kind !== 'discard' && branch !== titleOf(entry) ? [branch] : []),
    `${kind === 'discard' ? `discarded in ${branch}` : 'removed'} ${age(at)} ago`,
    sizeOf(bytes),
    `until ${new Date(expiresAt).toLocaleDateString(undefined, { month: 'short', day: 'numeric' })}`,
    ...(leftOut.length > 0 ? [`without ${listed(leftOut)}`] : []),
  ].join(' · ');
}

export function Trash({ directory, close }: { directory: string; close(): void }) {
  const hostSession = useHostSession();
  const { trash } = hostSession.client.api;
  const [round, setRound] = useState(0);
  const again = () => setRound((last) => last + 1);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each round lists it again.
  const list = useCallback(() => trash.list({ checkout: directory }), [trash, directory, round]);
  const { value: entries, error: unlisted } = useResult(list);
  const [doomed, setDoomed] = useState<TrashEntry[]>();
  const oneClick = useOneClick();
  const { busy, error, submit } = useLongSubmit();

  return (
    <>
      <form>
        <h2>Trash {entries?.[0] && <small>{sizeOfAll(entries)} on disk</small>}</h2>
        {entries?.length === 0 && (
          <p>It is empty. Removed checkouts and tasks, and discarded changes, stay here for 14 days.</p>
        )}
        {entries?.[0] && (
          <ul className="dialog-scroll" onClickCapture={oneClick}>
            {entries.map((entry) => (
              <li key={entry.id} className="trash-entry">
                <div>
                  {titleOf(entry)}
                  <small>{detailOf(entry)}</small>
                </div>
                <button
                  type="button"
                  className="button"
                  data-once
                  aria-label={`Restore ${titleOf(entry)}`}
                  aria-disabled={busy}
                  onClick={submit(() => restoreFromTrash(hostSession, entry).finally(again))}
                >
                  Restore
                </button>
                <IconButton icon={Trash2} label={`Delete ${titleOf(entry)}`} onClick={() => setDoomed([entry])} />
              </li>
            ))}
          </ul>
        )}
        <Failure>{error ?? unlisted}</Failure>
        <CloseFooter close={close}>
          {entries?.[0] && (
            <button type="button" className="button" onClick={() => setDoomed(entries)}>
              Empty the trash…
            </button>
          )}
        </CloseFooter>
      </form>
      {doomed && (
        <FormDialog
          title={`Delete ${counted(doomed.length, 'item')} for good?`}
          action="Delete"
          destructive
          submit={async () => {
            const { notice } = await trash.empty({ ids: doomed.map(({ id }) => id) }).finally(again);
            if (notice) hostSession.ui.update({ error: notice });
          }}
          onClose={() => setDoomed(undefined)}
        >
          That frees {sizeOfAll(doomed)}, and cannot be undone.
        </FormDialog>
      )}
    </>
  );
}
