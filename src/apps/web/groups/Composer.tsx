import { type ReactNode, useRef } from 'react';
import { useHostSession } from '../app/context.ts';
import { Failure } from '../ui/Failure.tsx';
import { keepText, keptText, useKeptText } from '../ui/kept-text.ts';
import { useSubmit } from '../ui/submit.ts';
import { TextBox } from '../ui/TextBox.tsx';

interface Props {
  label: string;
  address: { path: string; to: string } | { replyTo: number };
  children: ReactNode;
}

export function Composer({ label, address, children }: Props) {
  const hostSession = useHostSession();
  const { api } = hostSession.client;
  const draft = hostSession.key(`mail ${'path' in address ? address.path : address.replyTo}`);
  const body = useKeptText(draft);
  const { busy, error, submit } = useSubmit();
  // The same message keeps its key, so trying again after a lost connection delivers it once.
  const attempt = useRef<{ message: string; key: string }>(undefined);
  const send = submit(async () => {
    const message = JSON.stringify([address, body]);
    if (attempt.current?.message !== message)
      attempt.current = { message, key: crypto.getRandomValues(new Uint32Array(4)).join('-') };
    await api.mail.send({ ...address, body, key: attempt.current.key });
    attempt.current = undefined;
    if (keptText(draft) === body) keepText(draft, '');
  });
  return (
    <form data-changes className="mail-composer" onSubmit={send}>
      {children}
      <TextBox
        aria-label={label}
        placeholder={label}
        value={body}
        onChange={({ target }) => keepText(draft, target.value)}
      />
      <button type="submit" className="button" aria-disabled={busy || body.trim() === ''}>
        Send
      </button>
      <Failure>{error}</Failure>
    </form>
  );
}
