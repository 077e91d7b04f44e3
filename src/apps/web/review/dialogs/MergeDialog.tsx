import { type ReactNode, useCallback, useState } from 'react';
import { hasCode } from '../../../../protocol/errors.ts';
import { type MergeResult, type MergeUnderWay, type Method, mergeSummary } from '../../../../protocol/merge.ts';
import type { Task } from '../../../../protocol/task.ts';
import { useHostSession } from '../../app/context.ts';
import { Footer } from '../../dialogs/form-controls.tsx';
import { counted } from '../../ui/counted.ts';
import { Failure } from '../../ui/Failure.tsx';
import { useResult } from '../../ui/result.ts';
import { Names } from '../elements.tsx';
import { BranchField, Field, LongField, MethodField, useLongSubmit } from './fields.tsx';
import { useTrust } from './trust.tsx';
import { useUncommitted } from './uncommitted.tsx';

interface Props {
  subject: MergeUnderWay['subject'];
  name: string;
  /** A task's uncommitted files can be committed on the way. A checkout's are the user's own to commit. */
  ofTask?: Task;
  /** What is known of it until git has been asked. */
  expected: { base: string | null; head: string | undefined; commits: number; uncommitted: number };
  /** With this, it does not wait for the outcome, and a failure goes to the inbox. */
  onQueued?(): void;
  heading(what: string, into: string | null): string;
  outcome(result: MergeResult): ReactNode;
  close(): void;
  /** Goes under the heading. */
  children?: ReactNode;
}

/** Merges a checkout or a task. It lists the commits and names the branch, and has the server refuse any other. */
export function MergeDialog({ subject, name, ofTask, expected, onQueued, heading, outcome, close, children }: Props) {
  const { client, ui } = useHostSession();
  const { api } = client;
  const { checkout, task } = subject;
  const trust = useTrust(checkout, { suggests: false });
  const uncommitted = useUncommitted(ofTask);
  const { value: unsent = [] } = useResult(
    useCallback(() => api.review.comments({ checkout, task }), [api, checkout, task]),
  );
  const [method, setMethod] = useState<Method>('merge');
  const [typedInto, setInto] = useState('');
  const [message, setMessage] = useState('');
  const [typedCheck, setCheck] = useState<string>();
  const [round, setRound] = useState(0);
  const [result, setResult] = useState<MergeResult>();
  const { busy, error, submit, isOpen } = useLongSubmit();
  const check = typedCheck ?? trust.settings?.check ?? '';
  const into = typedInto.trim() || undefined;

  // biome-ignore lint/correctness/useExhaustiveDependencies: each round counts the commits anew.
  const askPlan = useCallback(
    () => (task ? api.tasks.plan({ task, into }) : api.checkouts.plan({ checkout, into })),
    [api, task, checkout, into, round],
  );
  const { value: plan, error: unplanned } = useResult(askPlan);

  const merge = submit(async () => {
    if (!(await trust.settle())) return;
    const request = {
      method,
      into: into ?? plan?.into ?? expected.base ?? undefined,
      // Until git has answered, the form shows what this window knew.
      commit: plan?.head ?? expected.head,
      message: (method !== 'rebase' && message.trim()) || undefined,
      // Before the project's check is known, the server takes that one.
      check: check.trim() || (trust.loading && typedCheck === undefined ? undefined : (false as const)),
    };
    await uncommitted.assertUnchanged();
    const [added] = await api.merges.add({
      ...request,
      work: [{ ...subject, commitsChanges: uncommitted.commits }],
      waits: !onQueued,
      // The outcome's form has a button for that.
      ...(!onQueued && { handOver: false }),
    });
    if (!added || added.refusal) {
      setRound(round + 1);
      throw new Error(added?.refusal ?? 'It was not queued.');
    }
    if (onQueued) return isOpen() && onQueued();
    const answer = await api.merges.wait({ id: added.id }).catch((error) => {
      if (hasCode(error, 'stale')) setRound(round + 1);
      throw error;
    });
    if (isOpen()) setResult(answer);
    else ui.update({ ['notice' in answer ? 'notice' : 'error']: mergeSummary(name, answer) });
  });
  const cancel = () => {
    if (busy) api.checkouts.cancelLanding(subject).catch(() => {});
    close();
  };

  if (result) return outcome(result);
  const count = plan?.count ?? expected.commits;
  // Rows are kept free for them, so that the buttons do not move when git answers.
  const commits =
    plan?.commits.map(({ id, subject }) => `${id.slice(0, 7)} ${subject}`) ?? Array(Math.min(count, 100)).fill(' ');
  return (
    <form onSubmit={merge}>
      <h2>{heading(uncommitted.commits ? 'all changes' : counted(count, 'commit'), plan?.into ?? null)}</h2>
      {children}
      {expected.uncommitted > 0 && !uncommitted.commits && (
        <p data-tone="attention">This leaves out {counted(expected.uncommitted, 'uncommitted file')}.</p>
      )}
      {unsent.length > 0 && (
        <p data-tone="attention">It has {counted(unsent.length, 'comment')} that you have not sent.</p>
      )}
      <div className="fields">
        <MethodField value={method} onChange={setMethod} />
        <BranchField
          label="Into"
          directory={checkout}
          placeholder={plan?.into ?? expected.base ?? ''}
          value={typedInto}
          onChange={setInto}
        />
      </div>
      {method !== 'rebase' && (
        <LongField label="Message" placeholder="Optional" value={message} onChange={setMessage} />
      )}
      {trust.question}
      <Field label="Check" placeholder="A command that must pass on the result" value={check} onChange={setCheck} />
      {!unplanned && <Names title="Commits" names={commits} total={count} />}
      {uncommitted.question}
      {busy && check && <p role="status">The check is running. It goes on if you leave, and Cancel stops it.</p>}
      <Failure>{error ?? unplanned ?? trust.error}</Failure>
      <Footer action={onQueued ? 'Merge and open the next' : 'Merge'} busy={busy} close={cancel} />
    </form>
  );
}
