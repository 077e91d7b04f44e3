import type { Config } from '../../../protocol/config.ts';
import { useHost, useHostSession } from '../app/context.ts';
import { Entry, Switch } from '../settings/fields.tsx';
import { CONNECTION } from './connection.ts';

/** A page of the settings dialog. */
export function ServiceSettings({ config: { assistants } }: { config: Config }) {
  return (
    <section aria-label="Assistants">
      <h3>Assistants</h3>
      <p>Each named Hermes profile, on its one lasting Bot Chat. Profiles are made in Hermes.</p>
      <Switch
        label="Show assistants"
        hint="Switching this off closes them."
        at={['assistants', 'enabled']}
        value={assistants.enabled}
      />
      <Switch
        label="Start the Hermes service"
        hint="If none is running. Paddock stops only one that it started."
        at={['assistants', 'start_service']}
        value={assistants.start_service}
      />
      <Entry
        label="Port"
        hint="Where hermes serve listens."
        at={['assistants', 'port']}
        value={`${assistants.port}`}
        read={Number}
        type="number"
        min={1}
        max={65535}
      />
      <Connection />
    </section>
  );
}

function Connection() {
  const hostSession = useHostSession();
  const service = useHost(({ state }) => state.assistantService.hermes);
  const { label, tone } = service ? CONNECTION[service.status] : { label: 'Off', tone: 'quiet' };
  const origin = service?.pid ? `Paddock started it, as process ${service.pid}.` : null;
  const refresh = () => hostSession.attempt(() => hostSession.client.api.assistants.refresh({}));
  return (
    <div className="setting">
      <div role="status">
        Connection: <span data-tone={tone}>{label}</span>
        <p>{service?.problem ?? origin}</p>
      </div>
      {service && (
        <button type="button" className="button" onClick={refresh}>
          {service.status === 'connected' ? 'Refresh' : 'Try again'}
        </button>
      )}
    </div>
  );
}
