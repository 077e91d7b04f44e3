import { ArrowUp } from 'lucide-react';
import type { Client } from '../../../client/client.ts';
import { briefLabel } from '../../../client/names.ts';
import { hasCode, messageOf } from '../../../protocol/errors.ts';
import type { Pane } from '../../../protocol/pane.ts';
import { useHostSession, useObserving, useOnline } from '../app/context.ts';
import { keyOn } from '../app/keys.ts';
import { isAgent } from '../pane/status.ts';
import { Failure } from '../ui/Failure.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { isStored, keepText, keptText, useKeptText } from '../ui/kept-text.ts';
import { useSubmit } from '../ui/submit.ts';
import { TextBox } from '../ui/TextBox.tsx';

const encoder = new TextEncoder();

/** The keys of drafts that were written for an agent. They stay prompts if it exits, or its shell would run them. */
const forAgents = new Set<string>();

export const useDraft = (key: string) =>
  [useKeptText(key), (text: string) => keepText(key, text, { stored: false })] as const;

export const sendPrompt = ({ api }: Client, pane: string, text: string, { afterReset = false } = {}) =>
  api.prompts.submit({ pane, bytes: encoder.encode(text), queue: true, afterReset });

export const failureOf = (error: unknown): string =>
  hasCode(error, 'disconnected')
    ? 'The connection was lost, and it may have been sent. Look at the pane.'
    : messageOf(error);

/** Prompts an agent, or gives any other program a line. It needs no control, so it never sizes the pane. */
export function PromptBox({ pane }: { pane: Pane }) {
  const { client } = useHostSession();
  const key = keyOn(client, pane.id);
  const observing = useObserving();
  const text = useKeptText(key);
  // A line for any other program may be a password.
  const setText = (next: string) => keepText(key, next, { stored: forAgents.has(key) && !pane.private });
  const { busy, error, submit } = useSubmit();
  const online = useOnline();
  const off = !online || pane.exitCode !== null;
  const queues = pane.state === 'working' || pane.state === 'stalled' || pane.state === 'blocked';
  if (isAgent(pane) || isStored(key)) forAgents.add(key);
  else if (!text && !busy) forAgents.delete(key);
  const prompts = forAgents.has(key);
  const label = prompts ? `Prompt ${briefLabel(pane)}` : `Send a line to ${briefLabel(pane)}`;

  const send = submit(async () => {
    if (off || !text.trim()) return;
    // The box empties at once, so that one which is opened meanwhile cannot send the text again.
    setText('');
    try {
      if (prompts) await sendPrompt(client, pane.id, text);
      else await client.api.panes.send({ pane: pane.id, bytes: encoder.encode(text), enter: true });
    } catch (error) {
      if (prompts) forAgents.add(key);
      setText([text, keptText(key)].filter(Boolean).join('\n'));
      throw new Error(failureOf(error));
    }
  });

  if (observing) return null;
  return (
    <form className="prompt-box" onSubmit={send}>
      <Failure>{error}</Failure>
      <TextBox
        aria-label={label}
        placeholder={queues ? 'Queue a prompt' : prompts ? 'Send a prompt' : 'Send a line'}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <IconButton
        type="submit"
        icon={ArrowUp}
        label={`Send to ${briefLabel(pane)}`}
        aria-disabled={busy || off || !text.trim()}
      />
    </form>
  );
}
