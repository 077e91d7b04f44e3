import { useCallback, useState } from 'react';
import { settingLines, suggestionHeading } from '../../../../client/checkouts.ts';
import type { ProjectSetup } from '../../../../protocol/contract/checkouts.ts';
import { useHostSession } from '../../app/context.ts';
import { insist } from '../../app/insist.ts';
import { useResult } from '../../ui/result.ts';
import { Tick } from './fields.tsx';

interface Options {
  suggests?: boolean;
  /** A sandbox takes no spare checkout, so the settings for a slow set-up would gain it nothing. */
  inSandbox?: boolean;
}

/** What there is to agree to: the project's own settings, or else suggested ones that the user has not declined. */
function offerIn({ settings, untrusted, suggested }: ProjectSetup, { suggests = true, inSandbox = false }: Options) {
  if (untrusted)
    return {
      settings,
      digest: untrusted,
      heading: "This project's paddock.toml asks for this in checkouts. None of it applies until you trust it.",
      label: 'Trust these settings, and run their commands',
    };
  if (!suggests || !suggested || suggested.offered === 'declined') return undefined;
  if (inSandbox && suggested.slowSeconds !== undefined) return undefined;
  return {
    settings: suggested.settings,
    digest: suggested.digest,
    heading: suggestionHeading(suggested).replace(/:$/, '. You are asked only once.'),
    label: 'Add these settings to paddock.toml, and run their commands',
  };
}

/** A project's settings for checkouts, and the part of a form that asks whether they may apply. */
export function useTrust(checkout: string, options: Options = {}) {
  const { client } = useHostSession();
  const { api } = client;
  const { value, error } = useResult(
    useCallback(
      async (signal: AbortSignal) => ({
        checkout,
        setup: await insist(client, signal, () => client.api.checkouts.setup({ checkout })),
      }),
      [client, checkout],
    ),
  );
  // A form may change its project, and neither the settings nor the tick of the last one count then.
  const setup = value?.checkout === checkout ? value.setup : undefined;
  const [agreedTo, setAgreedTo] = useState<ProjectSetup>();
  const agreed = setup !== undefined && agreedTo === setup;
  const offer = setup && offerIn(setup, options);
  return {
    error,
    loading: !setup && !error,
    /** Those that apply if the form is submitted now. */
    settings: setup?.untrusted && !agreed ? undefined : { ...setup?.settings, ...(agreed && offer?.settings) },
    question: offer && (
      <div className="trust">
        <p data-tone="plain">{offer.heading}</p>
        <pre>{settingLines(offer.settings).join('\n')}</pre>
        <Tick checked={agreed} onChange={(ticked) => setAgreedTo(ticked ? setup : undefined)}>
          {offer.label}
        </Tick>
      </div>
    ),
    /**
     * Call before what the settings apply to. It is refused if they have changed since they were shown. False says
     * that the user was quicker than the question, and is yet to see it.
     */
    async settle(): Promise<boolean> {
      if (!setup && !error) return !offerIn(await api.checkouts.setup({ checkout }), options);
      if (offer && agreed) await api.checkouts.trust({ checkout, digest: offer.digest });
      else if (offer && setup.suggested) await api.checkouts.noteOffer({ checkout, outcome: 'declined' });
      return true;
    },
  };
}
