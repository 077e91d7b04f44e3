import { checkoutName } from '../../../client/checkouts.ts';
import type { CheckoutInfo } from '../../../protocol/checkout.ts';
import type { Landing } from '../../../protocol/contract/checkouts.ts';
import type { Pane } from '../../../protocol/pane.ts';
import { listed } from '../../../protocol/text.ts';
import { useWorkbench } from '../../app/context.ts';
import { Failure } from '../../ui/Failure.tsx';
import { CloseFooter, Names } from '../parts.tsx';
import { openDialog } from '../state.ts';
import { useAuthor } from './author.tsx';
import { type CheckoutFormProps, useLongSubmit } from './fields.tsx';

function headline(checkout: CheckoutInfo, landing: Landing): string {
  const name = checkoutName(checkout);
  if (landing.outcome === 'landed') return `${name} landed on ${landing.into} as ${landing.commit.slice(0, 7)}`;
  if (landing.outcome === 'nothing') return `${landing.into} already has all of ${name}`;
  if (landing.outcome === 'conflict') return `${name} conflicts with ${landing.into}`;
  return `The check of ${name} failed with exit code ${landing.exitCode}`;
}

export const landingSummary = (checkout: CheckoutInfo, landing: Landing): string =>
  `${headline(checkout, landing)}${landing.outcome === 'conflict' ? ` in ${listed(landing.files)}` : ''}.`;

const focus = (element: HTMLElement | null) => element?.focus();

export function LandingOutcome({ checkout, landing, close }: CheckoutFormProps & { landing: Landing }) {
  const workbench = useWorkbench();
  const { api } = workbench.client;
  const author = useAuthor(checkout.path);
  const { busy, error, submit, isOpen } = useLongSubmit();
  const [action, run] = ((): [string, () => Promise<unknown>] => {
    const show = (pane: Pane) => {
      if (!isOpen()) return;
      close();
      workbench.reveal(pane);
    };
    if (landing.outcome === 'conflict') {
      const request = { checkout: checkout.path, into: landing.into, files: landing.files, pane: author.pane };
      return ['Hand it to the agent', () => api.checkouts.handOver(request).then(show)];
    }
    if (landing.outcome === 'check-failed')
      return ['Show its output', () => api.panes.get({ pane: landing.pane }).then(show)];
    return ['Remove the checkout…', async () => openDialog({ type: 'remove', checkout })];
  })();

  return (
    <form onSubmit={submit(run)}>
      <h2 ref={focus} tabIndex={-1}>
        {headline(checkout, landing)}
      </h2>
      <p>
        {'notice' in landing
          ? (landing.notice ?? 'Its branch and its checkout are as they were.')
          : 'Nothing was changed.'}
      </p>
      {landing.outcome === 'conflict' && <Names title="Files that conflict" names={landing.files} />}
      {landing.outcome === 'conflict' && author.field}
      <Failure>{error}</Failure>
      <CloseFooter close={close}>
        <button type="submit" className="button primary" aria-disabled={busy}>
          {action}
        </button>
      </CloseFooter>
    </form>
  );
}
