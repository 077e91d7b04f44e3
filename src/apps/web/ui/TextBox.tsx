import type { ComponentProps, KeyboardEvent } from 'react';

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  // Safari ends a composition before the Enter that ended it, and marks that key with 229.
  if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  if (!event.repeat) event.currentTarget.form?.requestSubmit();
}

/** Grows with its text. Enter submits its form, and Shift+Enter starts a line. */
export function TextBox(props: ComponentProps<'textarea'>) {
  return (
    <textarea
      className="text-box"
      rows={1}
      enterKeyHint="send"
      spellCheck={false}
      autoCapitalize="off"
      onKeyDown={submitOnEnter}
      {...props}
    />
  );
}
