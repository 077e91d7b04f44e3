import { RefreshCw, TriangleAlert } from 'lucide-react';
import { useCallback, useMemo, useState } from 'react';
import type { Quota, QuotaWindow } from '../../../protocol/contract/usage.ts';
import { age } from '../../../protocol/text.ts';
import { useHost, useHostSession } from '../app/context.ts';
import { clockTime, useNow } from '../ui/Age.tsx';
import { Failure } from '../ui/Failure.tsx';
import { IconButton } from '../ui/IconButton.tsx';
import { usePolled } from '../ui/polled.ts';

export const POLL_MS = 60_000;

/** Less than this share is low. */
const LOW = 0.2;

const WEEK_MS = 6 * 86_400_000;

const WITHOUT_FIGURES = { 'signed-out': 'Not signed in', unavailable: 'Unavailable', ok: 'No limits reported' };

export function Quotas() {
  const { api } = useHostSession().client;
  const settings = useHost(({ state }) => state.settings.user?.agents);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the settings say which agents are asked.
  const ask = useCallback(() => api.usage.quotas({}), [api, settings]);
  const { value: quotas, error } = usePolled(ask, POLL_MS);
  return (
    <section aria-label="Quota">
      <div className="usage-heading">
        <h2>Quota</h2>
      </div>
      <Failure>{error}</Failure>
      {quotas?.length === 0 && (
        <p data-tone="quiet">No installed agent tells its quota, or asking is switched off in Settings.</p>
      )}
      <div className="quotas">
        {quotas?.map((known) => (
          <Provider key={known.agent} known={known} />
        ))}
      </div>
    </section>
  );
}

/** Each asks by itself, so a slow CLI holds up no other. */
function Provider({ known }: { known: Quota }) {
  const { client, observing } = useHostSession();
  const { api } = client;
  const { agent } = known;
  const [presses, setPresses] = useState(0);
  const [asking, setAsking] = useState(false);
  const ask = useMemo(() => {
    let pressed = presses > 0;
    return async () => {
      if (observing) return undefined;
      const refresh = pressed;
      pressed = false;
      setAsking(true);
      return api.usage.quota({ agent, refresh }).finally(() => setAsking(false));
    };
  }, [api, agent, presses, observing]);
  const polled = usePolled(ask, POLL_MS);
  const { name, plan, status, windows, reason, exhaustedUntil, checkedAt, ...quota } = polled.value ?? known;
  const error = polled.error ?? quota.error;
  const now = Math.max(useNow(5000), Date.now());
  const isOut = exhaustedUntil && Date.parse(exhaustedUntil) > now;

  return (
    <section className="quota" aria-label={name} data-stale={error !== null}>
      <div className="quota-line">
        <h3>{name}</h3>
        <span className="caption truncate">{plan}</span>
        <IconButton
          data-changes
          icon={RefreshCw}
          label={`Check ${name} now`}
          aria-disabled={asking}
          onClick={() => setPresses(presses + 1)}
        />
      </div>
      {windows.map((window) => (
        <Bar key={window.label} {...window} now={now} />
      ))}
      {isOut && <p data-tone="failure">Out of quota until {timeOf(exhaustedUntil, now)}</p>}
      {!isOut && windows.length === 0 && status !== 'unknown' && <p>{WITHOUT_FIGURES[status]}</p>}
      {!isOut && reason && <p className="caption">{reason}</p>}
      {error && (
        <p className="quota-error" data-tone="attention">
          <TriangleAlert />
          <span>
            {checkedAt ? 'Stale' : 'No answer'}: {error}
          </span>
        </p>
      )}
      <p className="caption quota-checked">
        {asking ? 'Checking…' : checkedAt && `Checked ${age(checkedAt, now)} ago`}
      </p>
    </section>
  );
}

/** As in `3:00 PM, in 2h`. */
function timeOf(iso: string, now: number): string {
  const left = Date.parse(iso) - now;
  const date = new Date(iso).toLocaleDateString(undefined, { month: 'short', day: 'numeric' });
  return `${left > WEEK_MS ? date : clockTime(iso)}, in ${age(new Date(now).toISOString(), now + left)}`;
}

const resetOf = (resetsAt: string, now: number) =>
  Date.parse(resetsAt) <= now ? 'Has reset since' : `Resets ${timeOf(resetsAt, now)}`;

function Bar({ label, remaining, resetsAt, now }: QuotaWindow & { now: number }) {
  const percent = Math.round(remaining * 100);
  const tone = percent === 0 ? 'failure' : remaining < LOW ? 'attention' : undefined;
  return (
    <div className="quota-window">
      <div className="quota-line">
        <span className="truncate">{label}</span>
        <strong data-tone={tone}>{percent}% left</strong>
      </div>
      <progress value={percent} max={100} aria-label={`${label}, left`} data-tone={tone} />
      {resetsAt && <p className="caption">{resetOf(resetsAt, now)}</p>}
    </div>
  );
}
