import type { ReactNode } from 'react';
import { checkoutName } from '../../../../client/checkouts.ts';
import { type MergeResult, mergeHeadline } from '../../../../protocol/merge.ts';
import type { Pane } from '../../../../protocol/pane.ts';
import { useHostSession } from '../../app/context.ts';
import { Failure } from '../../ui/Failure.tsx';
import { CloseFooter, Names } from '../elements.tsx';
import { openDialog } from '../state.ts';
import { useAuthor } from './author.tsx';
import { type CheckoutFormProps, useLongSubmit } from './fields.tsx';

const focus = (element: HTMLElement | null) => element?.focus();

interface OutcomeProps {
  /** Of what was to be merged. */
  name: string;
  result: MergeResult;
  /** What is left, once it has been merged. */
  afterwards: string;
  /** Gives the pane to go to, if there is one. */
  handOver(conflict: { into: string; files: string[] }): Promise<Pane | undefined>;
  /** The part of the form that says who gets a conflict. */
  author?: ReactNode;
  removal: [title: string, run: () => void];
  close(): void;
}

export function Outcome({ name, result, afterwards, handOver, author, removal, close }: OutcomeProps) {
  const hostSession = useHostSession();
  const { api } = hostSession.client;
  const { busy, error, submit, isOpen } = useLongSubmit();
  const [action, run] = ((): [string, () => unknown] => {
    const show = (pane: Pane | undefined) => {
      if (!isOpen()) return;
      close();
      if (pane) hostSession.reveal(pane);
    };
    if (result.outcome === 'conflict') return ['Have it fixed', () => handOver(result).then(show)];
    if (result.outcome === 'check-failed')
      return ['Show its output', () => api.panes.get({ pane: result.pane }).then(show)];
    return removal;
  })();

  return (
    <form onSubmit={submit(async () => run())}>
      <h2 ref={focus} tabIndex={-1}>
        {mergeHeadline(name, result)}
      </h2>
      <p>{'notice' in result ? (result.notice ?? afterwards) : 'Nothing was changed.'}</p>
      {result.outcome === 'conflict' && <Names title="Files that conflict" names={result.files} />}
      {result.outcome === 'conflict' && author}
      <Failure>{error}</Failure>
      <CloseFooter close={close}>
        <button type="submit" className="button primary" aria-disabled={busy}>
          {action}
        </button>
      </CloseFooter>
    </form>
  );
}

export function MergeOutcome({ checkout, result, close }: CheckoutFormProps & { result: MergeResult }) {
  const { api } = useHostSession().client;
  const author = useAuthor(checkout.path);
  return (
    <Outcome
      name={checkoutName(checkout)}
      result={result}
      afterwards="Its branch and its checkout are as they were."
      handOver={({ into, files }) =>
        api.checkouts
          .handOver({ checkout: checkout.path, into, files, pane: author.pane })
          .then((pane) => pane ?? undefined)
      }
      author={author.field}
      removal={['Remove the checkout…', () => openDialog({ type: 'remove', checkout })]}
      close={close}
    />
  );
}
