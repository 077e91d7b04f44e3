import type { Tokens, Use } from '../protocol/contract/usage.ts';
import { listed } from '../protocol/text.ts';

export const dollars = (usd: number): string => (usd > 0 && usd < 0.005 ? '<$0.01' : `$${usd.toFixed(2)}`);

/** As in `~$1.20`, or `~$1.20+` if some of the tokens have no price. Null if none has. */
export const estimateOf = ({ estimatedCostUsd, unpricedTokens }: Tokens): string | null =>
  estimatedCostUsd === null
    ? null
    : `${dollars(estimatedCostUsd).replace(/^\$/, '~$')}${unpricedTokens > 0 ? '+' : ''}`;

/** Names the models that the estimates leave out, if there are any. Untrusted text. */
export function unpricedNote(uses: Use[]): string | null {
  const models = new Set(
    uses.flatMap(({ model, unpricedTokens }) => (unpricedTokens > 0 ? (model ?? 'an unnamed model') : [])),
  );
  if (models.size === 0) return null;
  return `No price is known for ${listed([...models])}. Estimates leave those tokens out, and then end in +. Add prices under [prices] in config.toml.`;
}
