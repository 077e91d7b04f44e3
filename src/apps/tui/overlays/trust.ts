import { settingLines, suggestionHeading, UNTRUSTED } from '../../../client/checkouts.ts';
import type { Api } from '../../../protocol/contract/index.ts';
import type { OverlayHost } from './overlay.ts';
import { Question } from './question.ts';

/** Asks about a project's settings for checkouts, if there are any to agree to, and then goes on. Escape does not go on. */
export async function afterTrust(
  host: OverlayHost,
  { api, checkout, suggests = false }: { api: Api; checkout: string; suggests?: boolean },
  goOn: () => Promise<unknown>,
): Promise<unknown> {
  const { settings, untrusted, suggested } = await api.checkouts.setup({ checkout });
  const offer = suggests && suggested?.offered !== 'declined' ? suggested : null;
  const digest = untrusted ?? offer?.digest;
  if (!digest) return goOn();
  const heading = offer ? suggestionHeading(offer) : 'paddock.toml asks for this in checkouts:';
  const decline = async () => {
    if (!untrusted) await api.checkouts.noteOffer({ checkout, outcome: 'declined' });
    await goOn();
    if (untrusted) host.tell(UNTRUSTED);
  };
  host.push(
    new Question(host, {
      title: 'Run these commands?',
      text: [heading, '', ...settingLines(offer?.settings ?? settings)].join('\n'),
      mustBeRead: true,
      replies: [
        {
          key: 'y',
          does: untrusted ? 'trust them' : 'add them to paddock.toml',
          act: () => api.checkouts.trust({ checkout, digest }).then(goOn),
        },
        { key: 'n', does: 'go on without', act: decline },
      ],
    }),
  );
  return undefined;
}
