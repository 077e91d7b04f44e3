import { Sparkles } from 'lucide-react';
import { useCallback, useState } from 'react';
import { checkoutName } from '../../../../client/checkouts.ts';
import { useHostSession, useUi } from '../../app/context.ts';
import { keyOn } from '../../app/keys.ts';
import { Store, useSource } from '../../app/store.ts';
import { Footer } from '../../dialogs/form-controls.tsx';
import { counted } from '../../ui/counted.ts';
import { Failure } from '../../ui/Failure.tsx';
import { useResult } from '../../ui/result.ts';
import { useSubmit } from '../../ui/submit.ts';
import { type CheckoutFormProps, LongField, Tick, useLongSubmit } from './fields.tsx';

/** By checkout, so that closing the dialog for another look at the diff loses no message. */
const messages = new Store<Record<string, string>>({});

export function CommitForm({ checkout: info, close }: CheckoutFormProps) {
  const { client, ui, state } = useHostSession();
  const { review } = client.api;
  const checkout = info.path;
  const key = keyOn(client, checkout);
  const message = useSource(messages, (all) => all[key] ?? '');
  const setMessage = (text: string) => messages.update({ [key]: text });
  const changes = useResult(useCallback(() => review.changes({ checkout, scope: 'uncommitted' }), [review, checkout]));
  const files = changes.value?.files;
  const staged = files?.filter((file) => file.staged !== 'none').length ?? 0;
  const [chosenAll, setAll] = useState<boolean>();
  const all = chosenAll ?? staged === 0;

  const writers = useUi(({ agents }) => agents)?.filter(({ capabilities }) => capabilities.oneShot) ?? [];
  const [chosenWriter, setWriter] = useState(state.settings.user?.agent);
  const writer = writers.find(({ id }) => id === chosenWriter) ?? writers[0];
  const [lastDraft, setLastDraft] = useState('');
  const drafting = useSubmit();
  const draft = drafting.submit(async () => {
    const drafted = (await review.draftMessage({ checkout, agent: writer?.id, all })).message;
    // It replaces an earlier draft, and never what the user wrote.
    const written = messages.getSnapshot()[key] ?? '';
    setMessage(written.trim() && written !== lastDraft ? `${written}\n\n${drafted}` : drafted);
    setLastDraft(drafted);
  });

  const { busy, error, submit } = useLongSubmit();
  const commit = submit(async () => {
    if (!files) return;
    const { commit } = await review.commit({ checkout, message, all });
    setMessage('');
    close();
    ui.update({ notice: `Committed ${commit.slice(0, 7)} on ${checkoutName(info)}.` });
  });

  return (
    <form onSubmit={commit}>
      <h2>Commit on {checkoutName(info)}</h2>
      <LongField label="Message" required value={message} onChange={setMessage} />
      {writer && (
        <div className="fields">
          <label>
            Draft it with
            <select value={writer.id} onChange={({ target }) => setWriter(target.value)}>
              {writers.map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </select>
          </label>
          <button type="button" className="button" aria-disabled={drafting.busy || !files} onClick={draft}>
            <Sparkles />
            {drafting.busy ? 'Drafting…' : 'Draft'}
          </button>
        </div>
      )}
      {files && (
        <Tick checked={all} onChange={setAll}>
          Stage everything first{' '}
          <small>
            {staged} of {counted(files.length, 'file')} staged
          </small>
        </Tick>
      )}
      <Failure>{error ?? drafting.error ?? changes.error}</Failure>
      <Footer action="Commit" busy={busy || !files} close={close} />
    </form>
  );
}
