import { TriangleAlert } from 'lucide-react';
import { clashWarnings } from '../../../client/checkouts.ts';
import type { CheckoutInfo, Repository } from '../../../protocol/checkout.ts';
import { useHostSession } from '../app/context.ts';
import { PaneLabel } from '../pane/PaneLabel.tsx';
import { visible } from './elements.tsx';
import { usePanesIn } from './watch.ts';

/** How many files a warning names before it counts the rest. */
const NAMED = 12;

export function Standing({ checkout }: { checkout: CheckoutInfo }) {
  const { base, branch, ahead, behind, uncommitted, operation, ports, error } = checkout;
  if (error) return <p data-tone="failure">{error}</p>;
  const distance =
    behind > 0
      ? `${ahead > 0 ? `${ahead} ahead, ` : ''}${behind} behind`
      : ahead > 0
        ? `${ahead} ahead of`
        : 'level with';
  return (
    <p className="standing">
      {operation && <span data-tone="attention">{operation} in progress</span>}
      {!branch && <span>detached</span>}
      {base && base !== branch && <span>{`${distance} ${base}`}</span>}
      <span>{uncommitted > 0 ? `${uncommitted.toLocaleString('en')} uncommitted` : 'clean'}</span>
      {ports && (
        <span>{ports.count > 1 ? `ports ${ports.first}–${ports.first + ports.count - 1}` : `port ${ports.first}`}</span>
      )}
    </p>
  );
}

export function PanesOf({ checkout, except }: { checkout: CheckoutInfo; except?: string | null }) {
  const hostSession = useHostSession();
  const panes = usePanesIn(checkout.path).filter(({ id }) => id !== except);
  if (panes.length === 0) return null;
  return (
    <div className="checkout-panes">
      {panes.map((pane) => (
        <button key={pane.id} type="button" onClick={() => hostSession.reveal(pane)}>
          <PaneLabel pane={pane} withoutTask />
        </button>
      ))}
    </div>
  );
}

/** The conflicts of a repository, or only those of one checkout. */
export function Clashes({ repository, of }: { repository: Repository; of?: CheckoutInfo }) {
  const warnings = clashWarnings(repository, { of: of?.path, few: NAMED });
  if (warnings.length === 0) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a long list scrolls.
    <section className="clashes" aria-label="Conflicts" tabIndex={0}>
      {warnings.map((warning) => (
        <p key={warning} className="problem">
          <TriangleAlert data-tone="attention" />
          <span>{visible(warning)}</span>
        </p>
      ))}
    </section>
  );
}
