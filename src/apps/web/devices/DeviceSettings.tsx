import { useCallback, useState } from 'react';
import type { Device } from '../../../protocol/host.ts';
import { age } from '../../../protocol/text.ts';
import { useHostSession } from '../app/context.ts';
import { Row } from '../settings/fields.tsx';
import { Failure } from '../ui/Failure.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { usePolled } from '../ui/polled.ts';
import { useSubmit } from '../ui/submit.ts';
import { Pairing } from './Pairing.tsx';
import { CAN_PUSH, turnPushOff, turnPushOn } from './push.ts';

/** A device that has just scanned its code shows within this time. */
const LIST_MS = 2000;

/** Serving, pairing and push, of the server that served this page. */
export function DeviceSettings() {
  const { api } = useHostSession().client;
  const [changes, setChanges] = useState(0);
  const [revoking, setRevoking] = useState<Device & { you: boolean }>();
  const push = useSubmit();
  const { value, error } = usePolled(
    // biome-ignore lint/correctness/useExhaustiveDependencies: a change is a reason to ask again.
    useCallback(() => Promise.all([api.serving.status({}), api.devices.list({})]), [api, changes]),
    LIST_MS,
  );
  if (!value) return <Failure>{error}</Failure>;
  const [serving, devices] = value;
  const pushing = devices.some(({ you, push }) => you && push);
  const changed = () => setChanges((count) => count + 1);
  return (
    <>
      <section aria-label="Serving">
        <h3>Serving</h3>
        {serving ? (
          <>
            <p>
              Other devices reach this host at <code>{serving.url}</code>,{' '}
              {serving.tls ? 'with its own TLS' : 'through a proxy'}.
            </p>
            <Pairing devices={devices} />
          </>
        ) : (
          <p>
            Only this machine's browsers can connect. To pair a phone, run <code>paddock serve</code> first.
          </p>
        )}
      </section>
      <section aria-label="Push">
        <h3>Push</h3>
        <Row
          label="Push to this device"
          hint={
            CAN_PUSH
              ? 'Tells you that an agent needs you, even with this page closed.'
              : 'This browser has no Web Push. On an iPhone, add the page to the Home Screen first.'
          }
        >
          {(id) => (
            <input
              id={id}
              type="checkbox"
              checked={pushing}
              disabled={!CAN_PUSH}
              aria-busy={push.busy}
              onChange={() => push.submit(() => (pushing ? turnPushOff : turnPushOn)(api).then(changed))()}
            />
          )}
        </Row>
        <Failure>{push.error}</Failure>
      </section>
      <section aria-label="Devices">
        <h3>Devices</h3>
        {devices.map((device) => (
          <div key={device.id} className="setting">
            <div>
              {device.name} {device.you && <span data-tone="quiet">(this one)</span>}
              <p>
                {device.rights === 'full' ? 'Full rights' : 'Observes'} · last connected {age(device.lastSeenAt)} ago
                {device.push && ' · push'}
              </p>
            </div>
            <button
              type="button"
              className="button"
              aria-label={`Revoke ${device.name}`}
              onClick={() => setRevoking(device)}
            >
              Revoke
            </button>
          </div>
        ))}
      </section>
      {revoking && (
        <FormDialog
          title={`Revoke ${revoking.name}?`}
          action="Revoke"
          destructive
          submit={() => api.devices.revoke({ device: revoking.id }).then(changed)}
          onClose={() => setRevoking(undefined)}
        >
          {revoking.you ? 'This browser' : 'It'} is signed out at once, and needs a new link to come back.
        </FormDialog>
      )}
    </>
  );
}
