import { type MouseEvent, type ReactNode, useCallback, useLayoutEffect, useRef } from 'react';

interface Props {
  label: string;
  className: string;
  /** A selector for what gets the focus. By default, the first field. */
  focus?: string;
  onClose(): void;
  children(close: () => void): ReactNode;
}

/** A press beside the dialog, such as the rest of the double click that opened it, leaves the keyboard in its field. */
function keepFocus(event: MouseEvent): void {
  if (event.target === event.currentTarget) event.preventDefault();
}

/** Holds the keyboard from the moment it opens, and gives it back when it closes. */
export function Modal({ label, className, focus = 'input, select, textarea', onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>(focus)?.focus();
  }, [focus]);
  // The element's own `close` event comes too late for a key that follows at once.
  const close = useCallback(() => {
    dialog.current?.close();
    onClose();
  }, [onClose]);
  return (
    <dialog ref={dialog} className={`dialog ${className}`} aria-label={label} onCancel={close} onMouseDown={keepFocus}>
      {children(close)}
    </dialog>
  );
}
