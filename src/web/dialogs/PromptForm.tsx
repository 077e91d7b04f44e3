import { useRef, useState } from 'react';
import { hasCode } from '../../protocol/errors.ts';
import { useHost, useWorkbench } from '../app/context.ts';
import { PaneLabel } from '../pane/PaneLabel.tsx';
import { failureOf, sendPrompt, useDraft } from '../replies/PromptBox.tsx';
import { useSubmit } from '../ui/submit.ts';
import { TextBox } from '../ui/TextBox.tsx';
import { Footer } from './parts.tsx';

interface Outcome {
  text: string;
  failed: boolean;
  /** The prompt did not land, so sending it again cannot double it. */
  retry: boolean;
}

/** One prompt to one or several panes. Sending again goes only to those that certainly did not get it. */
export function PromptForm({ panes: ids, close }: { panes: string[]; close(): void }) {
  const { client, ui } = useWorkbench();
  const form = useRef<HTMLFormElement>(null);
  const known = useHost(({ state }) => state.panes);
  const [draft, setDraft] = useDraft(ids.join());
  const [text, setText] = useState(draft);
  const [outcomes, setOutcomes] = useState<Record<string, Outcome>>({});
  const { busy, submit } = useSubmit();
  const panes = ids.flatMap((id) => known[id] ?? []);
  const targets = panes.filter(({ id }) => outcomes[id]?.retry ?? true);

  const sendTo = async (pane: string) => {
    const outcome = await sendPrompt(client, pane, text).then(
      ({ queued }): Outcome => ({ text: queued ? 'Queued' : 'Sent', failed: false, retry: false }),
      (error): Outcome => ({
        text: failureOf(error),
        failed: true,
        retry: !hasCode(error, 'unconfirmed', 'disconnected'),
      }),
    );
    setOutcomes((outcomes) => ({ ...outcomes, [pane]: outcome }));
    return outcome;
  };
  const send = submit(async () => {
    // The draft goes at once, so that a dialog which is opened meanwhile cannot send it again.
    setDraft('');
    const results = await Promise.all(targets.map(({ id }) => sendTo(id)));
    const failure = results.find(({ failed }) => failed);
    if (!failure) return close();
    if (results.length === panes.length && results.every(({ retry }) => retry)) setDraft(text);
    if (!form.current) ui.update({ error: failure.text });
  });

  return (
    <form ref={form} onSubmit={send}>
      <h2>Prompt {panes.length === 1 ? panes[0]?.name : `${panes.length} agents`}</h2>
      <TextBox
        aria-label="Prompt"
        autoFocus
        required
        readOnly={busy}
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          setDraft(target.value);
        }}
      />
      <ul className="targets" aria-live="polite">
        {panes.map((pane) => (
          <li key={pane.id}>
            <PaneLabel pane={pane} />
            <p data-tone={outcomes[pane.id]?.failed ? 'failure' : 'quiet'}>{outcomes[pane.id]?.text}</p>
          </li>
        ))}
      </ul>
      <p>An agent that is busy gets it when it is free.</p>
      <Footer
        action={
          targets.length === 0 ? 'Done' : targets.length > 1 || panes.length > 1 ? `Send to ${targets.length}` : 'Send'
        }
        busy={busy}
        close={close}
      />
    </form>
  );
}
