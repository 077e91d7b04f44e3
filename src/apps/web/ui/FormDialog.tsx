import { type ReactNode, type SubmitEvent, useEffect, useId, useRef, useState } from 'react';
import { messageOf } from '../../../protocol/errors.ts';

interface Props {
  title: string;
  field?: { label: string; initial?: string; placeholder?: string };
  action: string;
  destructive?: boolean;
  /** The dialog closes when this succeeds, and shows its error when it fails. */
  submit(value: string): Promise<unknown>;
  onClose(): void;
  children?: ReactNode;
}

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
    try {
      await submit(input.current?.value.trim() ?? '');
      dialog.current?.close();
    } catch (error) {
      setError(messageOf(error));
      setBusy(false);
    }
  };

  return (
    <dialog ref={dialog} className="dialog" aria-labelledby={titleId} onClose={onClose}>
      <form onSubmit={onSubmit}>
        <h2 id={titleId}>{title}</h2>
        {children && <p>{children}</p>}
        {field && (
          <label>
            {field.label}
            <input
              ref={input}
              defaultValue={field.initial}
              placeholder={field.placeholder}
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
