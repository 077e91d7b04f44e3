import { Cpu, Star } from 'lucide-react';
import { useCallback, useRef, useState } from 'react';
import type { AgentInfo } from '../../../protocol/contract/agents.ts';
import { useHostSession } from '../app/context.ts';
import { matching } from '../commands/matching.ts';
import { useLaunchableAgents } from '../pane/Launch.tsx';
import { useCatalog } from '../ui/catalog.ts';
import { Failure } from '../ui/Failure.tsx';
import { useSubmit } from '../ui/submit.ts';
import { TextBox } from '../ui/TextBox.tsx';
import { arrowsAmongSuggestions, Footer, Suggestion, VERBATIM } from './form-controls.tsx';

const MOST_MODELS = 50;

export function LaunchForm({ close }: { close(): void }) {
  const hostSession = useHostSession();
  const agents = useLaunchableAgents()?.filter(({ visible }) => visible);
  const [chosen, setChosen] = useState(hostSession.state.settings.user?.agent);
  const [model, setModel] = useState('');
  const [prompt, setPrompt] = useState('');
  const [remoteCwd, setRemoteCwd] = useState('');
  const plainHost = hostSession.workspace?.plainHost;
  const { busy, error, submit } = useSubmit();
  const form = useRef<HTMLFormElement>(null);
  const agent = agents?.find(({ id }) => id === chosen) ?? agents?.[0];

  if (!agent) {
    return (
      <form onSubmit={submit(async () => close())}>
        <h2>Launch an agent</h2>
        <p>
          {agents
            ? 'No agent is both installed and visible. `paddock doctor` lists those that Paddock looks for.'
            : 'Looking for agents on your PATH…'}
        </p>
        <footer>
          <button type="submit" className="button">
            Close
          </button>
        </footer>
      </form>
    );
  }

  const { modelFlag, firstPrompt } = agent.capabilities;
  const launch = submit(async () => {
    const pane = await hostSession.start({
      agent: agent.id,
      remoteCwd: remoteCwd.trim() || undefined,
      model: (modelFlag && model.trim()) || undefined,
      prompt: (firstPrompt && prompt.trim()) || undefined,
    });
    // If the user left while it started, their keys must not follow it.
    if (!form.current) return;
    close();
    hostSession.reveal(pane);
  });

  return (
    <form ref={form} onSubmit={launch}>
      <h2>Launch in {hostSession.workspace?.name}</h2>
      <label>
        Agent
        <select
          // biome-ignore lint/a11y/noAutofocus: it is the first field of a dialog.
          autoFocus
          value={agent.id}
          onChange={({ target }) => {
            setChosen(target.value);
            setModel('');
          }}
        >
          {agents?.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      </label>
      {plainHost && (
        <label>
          Directory on {plainHost}
          <input
            placeholder="~"
            value={remoteCwd}
            onChange={({ target }) => setRemoteCwd(target.value)}
            {...VERBATIM}
          />
        </label>
      )}
      {modelFlag && <ModelField key={agent.id} agent={agent} model={model} onChange={setModel} />}
      {firstPrompt && (
        // biome-ignore lint/a11y/noLabelWithoutControl: `TextBox` is a textarea.
        <label>
          First prompt
          <TextBox placeholder="Optional" value={prompt} onChange={({ target }) => setPrompt(target.value)} />
        </label>
      )}
      <Failure>{error}</Failure>
      <Footer action="Launch" busy={busy} close={close} />
    </form>
  );
}

function ModelField({ agent, model, onChange }: { agent: AgentInfo; model: string; onChange(model: string): void }) {
  const { client } = useHostSession();
  const input = useRef<HTMLInputElement>(null);
  const { id, favouriteModels, capabilities } = agent;
  const { models, trouble, asking, refresh } = useCatalog(
    useCallback(
      async (refresh) => (capabilities.models ? client.api.agents.models({ agent: id, refresh }) : null),
      [client, id, capabilities.models],
    ),
  );
  const ids = new Set([...favouriteModels, ...models.map(({ id }) => id)]);
  const names = new Map(models.map(({ id, name }) => [id, name]));
  const found = matching(
    [...ids].map((id) => ({
      title: id,
      detail: names.get(id) === id ? undefined : names.get(id),
      favourite: favouriteModels.includes(id),
    })),
    model,
  ).sort((a, b) => Number(b.favourite) - Number(a.favourite));

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only moves the focus among its own controls.
    <div className="field" onKeyDown={arrowsAmongSuggestions}>
      <label>
        Model
        <input
          ref={input}
          placeholder={`${agent.model ?? "The agent's default"}. Search, or type an id`}
          value={model}
          onChange={({ target }) => onChange(target.value)}
          {...VERBATIM}
        />
      </label>
      {(capabilities.models || ids.size > 0) && (
        <div className="suggestions">
          {found.slice(0, MOST_MODELS).map(({ title, detail, favourite }, index) => (
            <Suggestion
              key={title}
              icon={favourite ? Star : Cpu}
              title={title}
              detail={favourite ? (detail ?? 'favourite') : detail}
              tabIndex={index === 0 ? 0 : -1}
              onClick={() => {
                onChange(title);
                input.current?.focus();
              }}
            />
          ))}
          {model && found.length === 0 && <p>Not in the list. It is passed on as typed.</p>}
        </div>
      )}
      {capabilities.models && (
        <p className="catalog-state">
          <span role="status">{asking ? `Asking ${agent.name} for its models…` : trouble}</span>
          <button type="button" className="button quiet" aria-disabled={asking} onClick={refresh}>
            Refresh the list
          </button>
        </p>
      )}
    </div>
  );
}
