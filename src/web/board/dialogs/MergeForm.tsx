import { useState } from 'react';
import type { Landing, Method } from '../../../protocol/contract/checkouts.ts';
import type { Task } from '../../../protocol/task.ts';
import { useWorkbench } from '../../app/context.ts';
import { Footer } from '../../dialogs/parts.tsx';
import { Field, LongField, MethodField, useLongSubmit } from '../../review/dialogs/fields.tsx';
import { landingSummary, Outcome } from '../../review/dialogs/LandingOutcome.tsx';
import { useTrust } from '../../review/dialogs/trust.tsx';
import { counted } from '../../review/parts.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { IsolationWarning } from '../marks.tsx';
import { openTaskDialog } from '../state.ts';

export function MergeForm({ task, close }: { task: Task; close(): void }) {
  const workbench = useWorkbench();
  const { api } = workbench.client;
  const { id, branch, base, commits, uncommitted } = task;
  const trust = useTrust(task.project);
  const [method, setMethod] = useState<Method>('merge');
  const [message, setMessage] = useState('');
  const [typedCheck, setCheck] = useState<string>();
  const check = typedCheck ?? trust.settings?.check ?? '';
  const [landing, setLanding] = useState<Landing>();
  const { busy, error, submit, isOpen } = useLongSubmit();

  const merge = submit(async () => {
    if (trust.loading) return;
    await trust.settle();
    const result = await api.tasks.merge({
      task: id,
      method,
      message: (method !== 'rebase' && message.trim()) || undefined,
      check: check.trim() || false,
    });
    if (isOpen()) setLanding(result);
    else workbench.ui.update({ ['notice' in result ? 'notice' : 'error']: landingSummary(branch, result) });
  });

  if (landing) {
    return (
      <Outcome
        name={branch}
        landing={landing}
        afterwards="The task is done. Its files stay until you remove it."
        close={close}
        handOver={async ({ into, files }) => void (await api.tasks.handOver({ task: id, into, files }))}
        removal={['Remove the task…', () => openTaskDialog(workbench, { type: 'remove', task: id })]}
      />
    );
  }
  return (
    <form onSubmit={merge}>
      <h2>
        Merge {counted(commits, 'commit')} of “{task.title}” into {base}
      </h2>
      <IsolationWarning kind={task.sandbox} />
      {uncommitted && <p data-tone="attention">This leaves out {counted(uncommitted.count, 'uncommitted file')}.</p>}
      <MethodField value={method} onChange={setMethod} />
      {method !== 'rebase' && (
        <LongField label="Message" placeholder="Optional" value={message} onChange={setMessage} />
      )}
      {trust.question}
      <Field label="Check" placeholder="A command that must pass on the result" value={check} onChange={setCheck} />
      {busy && check && <p role="status">The check runs as the task did. Closing this does not stop it.</p>}
      <Failure>{error ?? trust.error}</Failure>
      <Footer action="Merge" busy={busy || trust.loading} close={close} />
    </form>
  );
}
