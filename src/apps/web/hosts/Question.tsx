import { useState } from 'react';
import type { Host, HostQuestion } from '../../../protocol/host.ts';
import { spelledOut } from '../../../protocol/text.ts';
import { useHostSession } from '../app/context.ts';
import { Footer, VERBATIM } from '../dialogs/form-controls.tsx';
import { Failure } from '../ui/Failure.tsx';
import { Modal } from '../ui/Modal.tsx';
import { useSubmit } from '../ui/submit.ts';

/** What `ssh` asks. It can come while the user types elsewhere, so the focus starts on its text, and not in its field. */
export function Question({ host, question }: { host: Host; question: HostQuestion }) {
  const { local } = useHostSession().appWindow;
  const [text, setText] = useState('');
  const { busy, error, submit } = useSubmit();
  const answer = (text: string | null) =>
    local.client.api.hosts.answer({ name: host.name, question: question.id, text });
  const title = `ssh asks, for ${host.name}`;
  const interrupts = useState(() => document.activeElement?.matches('.xterm-helper-textarea, textarea'))[0];
  return (
    <Modal
      label={title}
      className="dialog-host"
      focus={interrupts ? '.host-question' : undefined}
      onClose={() => local.attempt(() => answer(null))}
    >
      {(close) => (
        <form onSubmit={submit(() => answer(text))}>
          <h2>{title}</h2>
          <pre className="host-question" tabIndex={-1}>
            {spelledOut(question.text.trim())}
          </pre>
          <label>
            Answer
            <input
              type={question.secret ? 'password' : 'text'}
              value={text}
              onChange={({ target }) => setText(target.value)}
              {...VERBATIM}
            />
          </label>
          <Failure>{error}</Failure>
          <Footer action="Send" busy={busy} close={close} />
        </form>
      )}
    </Modal>
  );
}
