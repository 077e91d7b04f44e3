import type { LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';
import { arrowsAmong } from '../ui/arrows.ts';

/** The arrows move between a field and the suggestions under it. */
export const arrowsAmongSuggestions = arrowsAmong('input, .suggestion');

export const VERBATIM = { autoComplete: 'off', autoCapitalize: 'off', spellCheck: false };

export function Suggestion({
  icon: Icon,
  title,
  detail,
  ...rest
}: { icon: LucideIcon; title: string; detail?: string } & ComponentProps<'button'>) {
  return (
    <button type="button" className="menu-item suggestion" {...rest}>
      <Icon />
      <span className="truncate">{title}</span>
      <span className="choice-detail truncate">{detail}</span>
    </button>
  );
}

export function Footer({ action, busy, close }: { action: string; busy: boolean; close(): void }) {
  return (
    <footer>
      <button type="button" className="button" onClick={close}>
        Cancel
      </button>
      <button type="submit" className="button primary" aria-disabled={busy}>
        {action}
      </button>
    </footer>
  );
}
