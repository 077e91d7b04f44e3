import { useCallback } from 'react';
import type { Assistant } from '../../../protocol/assistant.ts';
import { useHost, useHostSession } from '../app/context.ts';
import { Choice, SaveSetting, type Setting } from '../settings/fields.tsx';
import { useCatalog } from '../ui/catalog.ts';
import { Failure } from '../ui/Failure.tsx';
import '../settings/settings.css';

export function OwnSettings({ assistant: { id, title } }: { assistant: Assistant }) {
  const hostSession = useHostSession();
  const { api } = hostSession.client;
  const model = useHost(({ state }) => state.settings.user?.assistants.profiles[id]?.model) ?? '';
  const { models, trouble, asking, refresh } = useCatalog(
    useCallback((refresh) => api.assistants.models({ assistant: id, refresh }), [api, id]),
  );
  const save = (key: string[], value: Setting) =>
    hostSession.attempt(() => api.settings.set({ key, value: value || null }));
  const options = Object.fromEntries([
    [model, model],
    ['', "The profile's own"],
    ...models.map(({ id, name }) => [id, name]),
  ]);

  return (
    <div className="side-panel-layer settings-page">
      <section aria-label={`Settings of ${title}`}>
        <h3>{title}</h3>
        <p>Its title, directory, tools and memory are set in Hermes, in the profile {id}.</p>
        <SaveSetting value={save}>
          <Choice
            label="Model"
            hint={
              <>
                From its next start.{' '}
                <button type="button" className="setting-link" aria-disabled={asking} onClick={refresh}>
                  {asking ? 'Asking Hermes…' : 'Refresh the list'}
                </button>
              </>
            }
            at={['assistants', 'profiles', id, 'model']}
            value={model}
            options={options}
          />
        </SaveSetting>
        <Failure>{trouble}</Failure>
      </section>
    </div>
  );
}
