import { useCallback, useState } from 'react';
import { spelledOut } from '../../../../protocol/text.ts';
import { useHostSession } from '../../app/context.ts';
import { useResult } from '../../ui/result.ts';
import { Tick } from './fields.tsx';

/** A project's settings for checkouts, and the part of a form that asks whether they may apply. */
export function useTrust(checkout: string) {
  const { api } = useHostSession().client;
  const { value: setup, error } = useResult(useCallback(() => api.checkouts.setup({ checkout }), [api, checkout]));
  const [agreed, setAgreed] = useState(false);
  const lines = Object.entries(setup?.settings ?? {}).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
  return {
    error,
    /** Until they are known, the form would go ahead without having asked. */
    loading: !setup && !error,
    /** Those that apply if the form is submitted now. */
    settings: setup?.untrusted && !agreed ? undefined : setup?.settings,
    question: setup?.untrusted && (
      <div className="trust">
        <p data-tone="plain">
          This project's paddock.toml asks for this in checkouts. None of it applies until you trust it.
        </p>
        <pre>{spelledOut(lines.join('\n'))}</pre>
        <Tick checked={agreed} onChange={setAgreed}>
          Trust these settings, and run their commands
        </Tick>
      </div>
    ),
    /** Call before what the settings apply to. It is refused if they have changed since they were shown. */
    async settle() {
      if (agreed && setup?.untrusted) await api.checkouts.trust({ checkout, digest: setup.untrusted });
    },
  };
}
