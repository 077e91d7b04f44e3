import { useCallback, useState } from 'react';
import type { Group } from '../../../protocol/group.ts';
import type { Workspace } from '../../../protocol/state.ts';
import { spelledOut } from '../../../protocol/text.ts';
import { useDevice, useHostSession } from '../app/context.ts';
import { Footer } from '../dialogs/form-controls.tsx';
import { ChoiceField, Field, LongField, Tick, useLongSubmit } from '../review/dialogs/fields.tsx';
import { useTrust } from '../review/dialogs/trust.tsx';
import { Failure } from '../ui/Failure.tsx';
import { Modal } from '../ui/Modal.tsx';
import { useResult } from '../ui/result.ts';
import '../review/review.css';

export type Role = 'main' | 'worker';

interface Props {
  as: Role;
  workspace: Workspace;
  group: Group | undefined;
}

const TITLES = { main: 'Start a group', worker: 'Start a worker' };
const SHELL = '-';

export function StartDialog({ onClose, ...props }: Props & { onClose(): void }) {
  return (
    <Modal label={TITLES[props.as]} className="dialog-checkout" onClose={onClose}>
      {(close) => <StartForm {...props} close={close} />}
    </Modal>
  );
}

function StartForm({ as, workspace: { id: workspace, path }, group, close }: Props & { close(): void }) {
  const { api } = useHostSession().client;
  const scheme = useDevice(({ scheme }) => scheme);
  // A worker is refused if the group is replaced while this is open.
  const [meant] = useState(group?.id);
  const config = group?.config ?? undefined;
  const look = useCallback(
    () =>
      Promise.all([api.groups.choices({ path, config }), as === 'main' ? api.groups.grants({ path, config }) : null]),
    [api, path, config, as],
  );
  const found = useResult(look);
  const [choices, offer] = found.value ?? [];
  const [form, setForm] = useState({ agent: '', name: '', prompt: '', branch: '', memory: '' });
  const [trusted, setTrusted] = useState(false);
  const checkoutTrust = useTrust(path);
  const { busy, error, submit } = useLongSubmit();
  const bound = (field: keyof typeof form) => ({
    value: form[field],
    onChange: (value: string) => setForm({ ...form, [field]: value }),
  });

  const granted = as === 'worker' ? group?.grants.agents : null;
  const usable = [choices?.preferred, ...(choices?.agents ?? [])].find(
    (each) => each && (granted?.includes(each.id) ?? true),
  );
  const chosen = form.agent || (choices && (usable?.id ?? SHELL));
  const agent = chosen === SHELL ? undefined : chosen;
  const options = (choices?.agents ?? []).map(({ id, name }): [string, string] => [id, name]);

  const start = submit(async () => {
    const [name, branch] = [form.name.trim() || undefined, form.branch.trim()];
    const launch = { workspace, scheme, agent, name, prompt: agent && form.prompt.trim() ? form.prompt : undefined };
    if (trusted && offer?.untrusted) await api.groups.trust({ path, digest: offer.untrusted.digest });
    if (as === 'main') await api.groups.start({ ...launch, how: 'new' });
    else {
      if (branch) await checkoutTrust.settle();
      const memoryMb = form.memory ? Number(form.memory) : undefined;
      await api.groups.startWorker({ ...launch, group: meant, memoryMb, worktree: branch ? { branch } : undefined });
    }
    close();
  });

  return (
    <form onSubmit={(event) => (choices ? start(event) : event.preventDefault())}>
      <h2>{TITLES[as]}</h2>
      <ChoiceField
        label={as === 'main' ? 'Main agent' : 'Agent'}
        options={[...options, [SHELL, 'Shell']]}
        {...bound('agent')}
        value={chosen}
      />
      <Field label="Name" placeholder="A fresh one" {...bound('name')} />
      {chosen !== SHELL && <LongField label="First prompt" placeholder="None" {...bound('prompt')} />}
      {as === 'worker' && (
        <>
          <Field label="Branch, for a checkout of its own" placeholder="None" {...bound('branch')} />
          {form.branch.trim() && checkoutTrust.question}
          <Field
            label="Memory to reserve, in MB"
            type="number"
            min={1}
            placeholder={`${group?.grants.memberMemoryMb}`}
            {...bound('memory')}
          />
        </>
      )}
      {offer?.untrusted && (
        <div className="trust">
          <p data-tone="plain">
            paddock.toml asks for more than your own settings grant. It is withheld until you trust it.
          </p>
          <pre>
            {Object.entries(offer.untrusted.settings)
              .map(([key, value]) => `${key} = ${spelledOut(JSON.stringify(value))}`)
              .join('\n')}
          </pre>
          <Tick checked={trusted} onChange={setTrusted}>
            Trust these grants
          </Tick>
        </div>
      )}
      <Failure>{error ?? found.error}</Failure>
      <Footer action="Start" busy={busy || !choices} close={close} />
    </form>
  );
}
