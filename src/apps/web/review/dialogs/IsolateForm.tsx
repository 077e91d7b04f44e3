import { Plus, X } from 'lucide-react';
import { useCallback, useState } from 'react';
import { holding, sharingWarning } from '../../../../client/checkouts.ts';
import { useHost, useHostSession, useUi } from '../../app/context.ts';
import { device } from '../../app/device.ts';
import { Footer } from '../../dialogs/form-controls.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { useResult } from '../../ui/result.ts';
import { BranchField, Field, LongField, useLongSubmit } from './fields.tsx';
import { useTrust } from './trust.tsx';

interface Slot {
  key: number;
  agent: string | undefined;
  model: string;
}

/** Says so if the branch has a checkout already, and who works there. */
function Sharing({ directory, branch }: { directory: string; branch: string }) {
  const { api } = useHostSession().client;
  const panes = useHost(({ state }) => state.panes);
  const { value: checkouts = [] } = useResult(
    useCallback(() => api.checkouts.names({ checkout: directory }), [api, directory]),
  );
  const taken = checkouts.slice(1).find((checkout) => checkout.branch === branch);
  if (!taken) return null;
  const there = Object.values(panes).filter(({ cwd }) => holding(checkouts, cwd) === taken);
  return (
    <p data-tone="attention" role="status">
      {sharingWarning(branch, there) ??
        `${branch} has a checkout already. The agent will share its files with whatever runs there.`}
    </p>
  );
}

export function IsolateForm({ directory, close }: { directory: string; close(): void }) {
  const hostSession = useHostSession();
  const agents = useUi(({ agents }) => agents)?.filter(({ visible }) => visible);
  const [branch, setBranch] = useState('');
  const [base, setBase] = useState('');
  const [prompt, setPrompt] = useState('');
  const [slots, setSlots] = useState<Slot[]>([{ key: 0, agent: hostSession.state.settings.user?.agent, model: '' }]);
  const trust = useTrust(directory);
  const { busy, error, submit, isOpen } = useLongSubmit();
  const several = slots.length > 1;
  const agentOf = (slot: Slot) => agents?.find(({ id }) => id === slot.agent) ?? agents?.[0];
  const change = (slot: Slot, to: Partial<Slot>) =>
    setSlots(slots.map((each) => (each === slot ? { ...slot, ...to } : each)));
  const add = () => {
    const unused = agents?.find((agent) => !slots.some((slot) => agentOf(slot) === agent));
    setSlots([...slots, { key: (slots.at(-1)?.key ?? 0) + 1, agent: unused?.id, model: '' }]);
  };

  const start = submit(async () => {
    if (trust.loading) return;
    const chosen = slots.flatMap((slot) => {
      const agent = agentOf(slot);
      return agent ? { agent: agent.id, model: slot.model.trim() || undefined } : [];
    });
    if (chosen.length === 0)
      throw new Error('No agent is both installed and visible. `paddock doctor` says which are.');
    const worktree = { branch: branch.trim(), base: base.trim() || undefined };
    await trust.settle();
    const { scheme } = device.getSnapshot();
    const { panes, failures } = several
      ? await hostSession.client.api.checkouts.fanOut({
          checkout: directory,
          ...worktree,
          prompt,
          agents: chosen,
          scheme,
        })
      : {
          panes: [await hostSession.start({ ...chosen[0], prompt: prompt.trim() || undefined, worktree })],
          failures: [],
        };
    const [first] = panes;
    if (!first) throw new Error(failures.join('\n'));
    if (failures.length > 0) hostSession.ui.update({ error: `Some did not start. ${failures.join(' ')}` });
    // If the user left while it started, their keys must not follow it.
    if (!isOpen()) return;
    close();
    hostSession.reveal(first);
  });

  return (
    <form onSubmit={start}>
      <h2>{several ? `One prompt for ${slots.length} isolated agents` : 'New isolated agent'}</h2>
      <div className="fields">
        <Field
          label={several ? 'Branches start with' : 'Branch'}
          required
          placeholder="fix-login"
          value={branch}
          onChange={setBranch}
        />
        <BranchField
          label="Base"
          directory={directory}
          placeholder="The current branch"
          value={base}
          onChange={setBase}
        />
      </div>
      {slots.map((slot, index) => {
        const agent = agentOf(slot);
        const number = several ? ` ${index + 1}` : '';
        return (
          <div key={slot.key} className="fields">
            <label>
              Agent{number}
              <select value={agent?.id} onChange={({ target }) => change(slot, { agent: target.value, model: '' })}>
                {!agent && <option>{agents ? 'None is installed' : 'Looking…'}</option>}
                {agents?.map(({ id, name }) => (
                  <option key={id} value={id}>
                    {name}
                  </option>
                ))}
              </select>
            </label>
            <Field
              label={`Model${number}`}
              placeholder={agent?.model ?? 'Its default'}
              disabled={!agent?.capabilities.modelFlag}
              value={slot.model}
              onChange={(model) => change(slot, { model })}
            />
            {several && (
              <IconButton
                icon={X}
                label={`Leave out agent${number}`}
                onClick={() => setSlots(slots.filter((each) => each !== slot))}
              />
            )}
          </div>
        );
      })}
      <button type="button" className="button" onClick={add}>
        <Plus />
        Add an agent
      </button>
      <LongField
        label="Prompt"
        required={several}
        placeholder={several ? 'Each gets it, in its own checkout' : 'Optional'}
        value={prompt}
        onChange={setPrompt}
      />
      {!several && <Sharing directory={directory} branch={branch.trim()} />}
      {trust.question}
      <Failure>{error ?? trust.error}</Failure>
      <Footer action="Start" busy={busy || trust.loading || !agents} close={close} />
    </form>
  );
}
