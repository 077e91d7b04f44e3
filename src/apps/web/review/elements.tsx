import { ChevronLeft, Kanban, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { spelledOut } from '../../../protocol/text.ts';
import { useDevice, useHostSession } from '../app/context.ts';
import { IconButton } from '../ui/IconButton.tsx';
import './review.css';

/** A file's name on one line, with nothing in it hidden. */
export const visible = (name: string): string => spelledOut(name).replaceAll('\n', '\\n');

export function LineCounts({ added, removed }: { added: number; removed: number }) {
  return (
    <span className="line-counts">
      {added > 0 && <span data-tone="success">+{added.toLocaleString('en')}</span>}{' '}
      {removed > 0 && <span data-tone="failure">−{removed.toLocaleString('en')}</span>}
    </span>
  );
}

/** Names under a heading that counts them. `total` is for when only the first are known. */
export function Names({ title, names, total = names.length }: { title: string; names: string[]; total?: number }) {
  if (names.length === 0) return null;
  return (
    <section className="names">
      <h3>
        {title} <small>{total.toLocaleString('en')}</small>
      </h3>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long list scrolls. */}
      <pre tabIndex={0}>{[...names.map(visible), ...(total > names.length ? ['…'] : [])].join('\n')}</pre>
    </section>
  );
}

/** Where room is short, it shows only its icon. */
export function ShortButton({
  icon: Icon,
  title,
  ...rest
}: { icon: LucideIcon; title: string } & ComponentProps<'button'>) {
  return (
    <button type="button" className="button short" aria-label={title} {...rest}>
      <Icon />
      <span>{title}</span>
    </button>
  );
}

export function CloseFooter({ close, children }: { close(): void; children?: ReactNode }) {
  return (
    <footer>
      <button type="button" className="button" onClick={close}>
        Close
      </button>
      {children}
    </footer>
  );
}

export function BackToBoard() {
  const hostSession = useHostSession();
  // A phone's header has an arrow of its own.
  const icon = useDevice(({ phone }) => phone) ? Kanban : ChevronLeft;
  return <IconButton icon={icon} label="Back to the board" onClick={() => hostSession.showView('board')} />;
}
