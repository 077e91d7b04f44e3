import { type ReactNode, type SubmitEvent, type SyntheticEvent, useEffect, useId, useRef, useState } from 'react';
import { messageOf } from '../../../protocol/errors.ts';

interface Props {
  title: string;
  field?: { label: string; initial?: string };
  action: string;
  destructive?: boolean;
  /** The dialog closes when this succeeds, and shows its error when it fails. */
  submit(value: string): Promise<unknown>;
  onClose(): void;
  children?: ReactNode;
}

/** It closed to submit, and opens again if that fails. */
const SUBMITTED = 'submitted';

export function FormDialog({ title, field, action, destructive, submit, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const input = useRef<HTMLInputElement>(null);
  const titleId = useId();
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string | null>(null);

  useEffect(() => {
    dialog.current?.showModal();
    input.current?.select();
  }, []);

  const onSubmit = async (event: SubmitEvent) => {
    event.preventDefault();
    if (busy) return;
    setBusy(true);
    // Keys that follow Enter are for what had the keyboard before, and must not land in the field.
    if (field) dialog.current?.close(SUBMITTED);
    try {
      await submit(input.current?.value.trim() ?? '');
      dialog.current?.close();
      onClose();
    } catch (error) {
      if (dialog.current?.open === false && field) dialog.current.showModal();
      setError(messageOf(error));
      setBusy(false);
    }
  };

  const onClosed = ({ currentTarget }: SyntheticEvent<HTMLDialogElement>) => {
    if (currentTarget.returnValue !== SUBMITTED) onClose();
    currentTarget.returnValue = '';
  };

  return (
    <dialog ref={dialog} className="dialog" aria-labelledby={titleId} onClose={onClosed}>
      <form onSubmit={onSubmit}>
        <h2 id={titleId}>{title}</h2>
        {children && <p>{children}</p>}
        {field && (
          <label>
            {field.label}
            <input
              ref={input}
              defaultValue={field.initial}
              required
              autoComplete="off"
              autoCapitalize="off"
              spellCheck={false}
            />
          </label>
        )}
        {error && (
          <p role="alert" data-tone="failure">
            {error}
          </p>
        )}
        <footer>
          <button type="button" className="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" className={`button ${destructive ? 'destructive' : 'primary'}`} aria-disabled={busy}>
            {action}
          </button>
        </footer>
      </form>
    </dialog>
  );
}
