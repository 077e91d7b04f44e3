import { useId, useState } from 'react';
import type { Config } from '../../../protocol/config.ts';
import type { AgentInfo, Model } from '../../../protocol/contract/agents.ts';
import { useHostSession } from '../app/context.ts';
import { Entry, Switch } from './fields.tsx';

const listOf = (text: string) => text.split(/\s*,\s*/).filter(Boolean);

export function AgentSettings({
  agent: { id, name, path, capabilities },
  config,
}: {
  agent: AgentInfo;
  config: Config;
}) {
  const { api } = useHostSession().client;
  const [models, setModels] = useState<Model[]>([]);
  const catalog = useId();
  const settings = config.agents[id] ?? {};
  const at = (key: string) => ['agents', id, key];
  // Asking starts the CLI, so it waits until someone wants a model. Without an answer, an id can still be typed.
  const findModels = () =>
    path &&
    capabilities.models &&
    api.agents.models({ agent: id }).then(
      (found) => setModels(found.models),
      () => {},
    );

  return (
    <section aria-label={name}>
      <h3>{name}</h3>
      <p className="truncate">{path ?? 'Not found on your login PATH.'}</p>
      <Switch label="Show in launchers" at={at('visible')} value={settings.visible ?? true} />
      <Switch
        label="Status reporting"
        hint="Off, a launch gets no hooks and its state stays unknown."
        at={at('status_reporting')}
        value={settings.status_reporting ?? true}
      />
      {capabilities.mcp && (
        <Switch
          label="Paddock's tools"
          hint="On, each new launch gets the MCP tools for workers, mail and checkouts. No MCP config is edited."
          at={at('mcp')}
          value={settings.mcp ?? false}
        />
      )}
      {capabilities.quota && (
        <Switch
          label="Ask for quota"
          hint="Off, its CLI is never asked, and Usage leaves it out."
          at={at('quota')}
          value={settings.quota ?? true}
        />
      )}
      {capabilities.modelFlag && (
        <>
          <Entry
            label="Default model"
            at={at('model')}
            value={settings.model ?? ''}
            placeholder="The agent's own"
            list={catalog}
            onFocus={findModels}
          />
          <Entry
            label="Favourite models"
            hint="With commas between. They are offered first, and never chosen for you."
            at={at('favourite_models')}
            value={settings.favourite_models?.join(', ') ?? ''}
            read={listOf}
          />
          <datalist id={catalog}>
            {models.map((model) => (
              <option key={model.id} value={model.id} label={model.name} />
            ))}
          </datalist>
        </>
      )}
      <Entry
        label="Flags"
        hint="Added to every launch. Quotes work as in a shell."
        at={at('flags')}
        value={settings.flags ?? ''}
      />
    </section>
  );
}
