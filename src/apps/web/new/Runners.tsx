import { RefreshCw, X } from 'lucide-react';
import { useCallback, useId } from 'react';
import type { AgentInfo } from '../../../protocol/contract/agents.ts';
import { useHostSession } from '../app/context.ts';
import { useSource } from '../app/store.ts';
import { ChoiceField, Field } from '../review/dialogs/fields.tsx';
import { useCatalog } from '../ui/catalog.ts';
import { IconButton } from '../ui/IconButton.tsx';
import { COMMAND, newChoices, newDraft, type Runner } from './state.ts';

interface ModelProps {
  label: string;
  agent: AgentInfo;
  value: string;
  onChange(model: string): void;
}

/** Suggests the favourites and then the agent's catalog, and takes any id. */
function ModelField({ agent, ...field }: ModelProps) {
  const { client } = useHostSession();
  const list = useId();
  const { id, favouriteModels, capabilities } = agent;
  const { models, trouble, asking, refresh } = useCatalog(
    useCallback(
      async (refresh) => (capabilities.models ? client.api.agents.models({ agent: id, refresh }) : null),
      [client, id, capabilities.models],
    ),
  );
  const names = new Map(models.map(({ id, name }) => [id, name]));
  return (
    <>
      <Field list={list} placeholder={agent.model ?? 'Its default'} {...field} />
      <datalist id={list}>
        {[...new Set([...favouriteModels, ...names.keys()])].map((model) => (
          <option key={model} value={model} label={names.get(model)} />
        ))}
      </datalist>
      {capabilities.models && (
        <IconButton icon={RefreshCw} label="Refresh the list of models" aria-disabled={asking} onClick={refresh} />
      )}
      {trouble && (
        <p className="new-trouble" role="status">
          {trouble}
        </p>
      )}
    </>
  );
}

interface Props {
  runners: Runner[];
  agents: AgentInfo[];
  /** Whether a line of shell can stand in for an agent. */
  offersCommand: boolean;
}

export function Runners({ runners, agents, offersCommand }: Props) {
  const command = useSource(newDraft, ({ command }) => command);
  const options = agents.map(({ id, name }): [string, string] => [id, name]);
  if (offersCommand) options.push([COMMAND, 'A command']);
  return runners.map((runner, index) => {
    const number = runners.length > 1 ? ` ${index + 1}` : '';
    const agent = agents.find(({ id }) => id === runner.agent);
    const change = (changed: Runner) => newChoices.update({ runners: runners.with(index, changed) });
    return (
      // biome-ignore lint/suspicious/noArrayIndexKey: a row is known by its number.
      <div key={index} className="fields">
        <ChoiceField
          label={`Agent${number}`}
          value={runner.agent}
          options={options}
          onChange={(agent) => change({ agent, model: '' })}
        />
        {agent?.capabilities.modelFlag && (
          <ModelField
            key={agent.id}
            label={`Model${number}`}
            agent={agent}
            value={runner.model}
            onChange={(model) => change({ ...runner, model })}
          />
        )}
        {runner.agent === COMMAND && (
          <Field
            label="Command"
            required
            placeholder="A line for sh"
            value={command}
            onChange={(command) => newDraft.update({ command })}
          />
        )}
        {agent?.warning && (
          <p className="new-trouble" role="status">
            {agent.warning}
          </p>
        )}
        {number && (
          <IconButton
            icon={X}
            label={`Leave out agent${number}`}
            onClick={() => newChoices.update({ runners: runners.toSpliced(index, 1) })}
          />
        )}
      </div>
    );
  });
}
