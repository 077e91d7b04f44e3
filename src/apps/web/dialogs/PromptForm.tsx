import { useRef, useState } from 'react';
import type { OfHost } from '../../../client/all-hosts.ts';
import { briefLabel } from '../../../client/names.ts';
import { hasCode } from '../../../protocol/errors.ts';
import type { Pane } from '../../../protocol/pane.ts';
import { useHostSession } from '../app/context.ts';
import type { HostSession } from '../app/host-session.ts';
import { OnHost } from '../app/OnHost.tsx';
import { useSource } from '../app/store.ts';
import { failureOf, sendPrompt, useDraft } from '../inbox/PromptBox.tsx';
import { PaneLabel } from '../pane/PaneLabel.tsx';
import { useSubmit } from '../ui/submit.ts';
import { TextBox } from '../ui/TextBox.tsx';
import { Footer } from './form-controls.tsx';

interface Outcome {
  text: string;
  failed: boolean;
  /** The prompt did not land, so sending it again cannot double it. */
  retry: boolean;
}

/** One prompt to one or several panes. Sending again goes only to those that certainly did not get it. */
export function PromptForm({ panes: keys, close }: { panes: string[]; close(): void }) {
  const { appWindow, ui } = useHostSession();
  const form = useRef<HTMLFormElement>(null);
  const known = useSource(appWindow.fleet, ({ panes }) => panes);
  const [draft, setDraft] = useDraft(keys.join());
  const [text, setText] = useState(draft);
  const [outcomes, setOutcomes] = useState<Record<string, Outcome>>({});
  const { busy, submit } = useSubmit();
  const panes = keys.flatMap((key) => known.find((pane) => pane.key === key) ?? []);
  const targets = panes.filter(({ key }) => outcomes[key]?.retry ?? true);

  const sendTo = async ({ source: hostSession, id, key }: OfHost<Pane, HostSession>) => {
    const outcome = await sendPrompt(hostSession.client, id, text).then(
      ({ queued }): Outcome => ({ text: queued ? 'Queued' : 'Sent', failed: false, retry: false }),
      (error): Outcome => ({
        text: failureOf(error),
        failed: true,
        retry: !hasCode(error, 'unconfirmed', 'disconnected'),
      }),
    );
    setOutcomes((outcomes) => ({ ...outcomes, [key]: outcome }));
    return outcome;
  };
  const send = submit(async () => {
    // The draft goes at once, so that a dialog which is opened meanwhile cannot send it again.
    setDraft('');
    const results = await Promise.all(targets.map(sendTo));
    const failure = results.find(({ failed }) => failed);
    if (!failure) return close();
    if (results.length === panes.length && results.every(({ retry }) => retry)) setDraft(text);
    if (!form.current) ui.update({ error: failure.text });
  });

  return (
    <form ref={form} onSubmit={send}>
      <h2>Prompt {panes[0] && panes.length === 1 ? briefLabel(panes[0]) : `${panes.length} agents`}</h2>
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
          <li key={pane.key}>
            <OnHost hostSession={pane.source}>
              <PaneLabel pane={pane} withHost />
            </OnHost>
            <p data-tone={outcomes[pane.key]?.failed ? 'failure' : 'quiet'}>{outcomes[pane.key]?.text}</p>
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
