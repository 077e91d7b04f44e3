import { type MouseEvent, type ReactNode, useState } from 'react';
import type { Answer, InboxItem } from '../../../protocol/inbox.ts';
import { spelledOut } from '../../../protocol/text.ts';
import { useHostSession } from '../app/context.ts';
import { TextBox } from '../ui/TextBox.tsx';
import { useDraft } from './PromptBox.tsx';

interface ActionProps {
  /** The key that presses it while its card has the focus. */
  hotkey?: string;
  primary?: boolean;
  disabled?: boolean;
  onPress(): void;
  children: ReactNode;
}

export function Action({ hotkey, primary, disabled, onPress, children }: ActionProps) {
  // The second click of a double click may land on the next request.
  const onClick = ({ detail }: MouseEvent) => !disabled && detail < 2 && onPress();
  return (
    <button
      type="button"
      className={primary ? 'button primary' : 'button'}
      aria-keyshortcuts={hotkey}
      aria-disabled={disabled}
      onClick={onClick}
    >
      <span>{children}</span>
      {hotkey && <kbd aria-hidden>{hotkey}</kbd>}
    </button>
  );
}

const WORDS = {
  allow: 'Allow',
  deny: 'Deny',
  explain: 'Deny with a reason',
  reason: 'Reason for denying',
  send: 'Deny and send',
};

const PLAN_WORDS: typeof WORDS = {
  allow: 'Approve',
  deny: 'Keep planning',
  explain: 'Ask for changes',
  reason: 'What to change',
  send: 'Send',
};

/** The answers that the server can deliver safely to a request, and no others. */
export function Answers({ item, disabled, send }: { item: InboxItem; disabled: boolean; send(answer: Answer): void }) {
  const [text, setText] = useDraft(useHostSession().key(item.id));
  const [explaining, setExplaining] = useState(false);
  const can = (type: Answer['type']) => item.answers.includes(type);
  const action = (answer: Answer) => ({ disabled, onPress: () => send(answer) });
  const words = item.plan ? PLAN_WORDS : WORDS;
  const label = explaining ? words.reason : 'Your answer';

  return (
    <>
      {can('option') && (
        <div className="card-options">
          {item.options.map((option, index) => (
            <Action key={option} hotkey={index < 9 ? `${index + 1}` : undefined} {...action({ type: 'option', index })}>
              {spelledOut(option)}
              {item.descriptions?.[index] && <small>{spelledOut(item.descriptions[index])}</small>}
            </Action>
          ))}
        </div>
      )}
      {(explaining || can('text')) && (
        <form
          className="card-form"
          onSubmit={(event) => {
            event.preventDefault();
            if (!disabled && text.trim()) send(explaining ? { type: 'deny', reason: text } : { type: 'text', text });
          }}
        >
          <TextBox
            aria-label={label}
            placeholder={label}
            autoFocus={explaining}
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
          <button type="submit" className="button" aria-disabled={disabled || !text.trim()}>
            {explaining ? words.send : 'Send'}
          </button>
        </form>
      )}
      {can('allow') && (
        <Action hotkey="Y" primary {...action({ type: 'allow' })}>
          {words.allow}
        </Action>
      )}
      {can('deny') && (
        <Action hotkey="N" {...action({ type: 'deny' })}>
          {words.deny}
        </Action>
      )}
      {can('deny') && !can('text') && !explaining && (
        <Action disabled={disabled} onPress={() => setExplaining(true)}>
          {words.explain}
        </Action>
      )}
      {can('allow-conversation') && (
        <Action {...action({ type: 'allow-conversation' })}>Allow for this conversation</Action>
      )}
    </>
  );
}
