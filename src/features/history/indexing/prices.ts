// What tokens would cost at the providers' list prices. The list is large, so this is loaded only when it is needed.

import { calcPrice, type ModelPrice, waitForUpdate } from '@pydantic/genai-prices';
import type { OwnPrices } from '../../../protocol/config.ts';
import type { TOKEN_KINDS } from '../../../protocol/tokens.ts';

const MILLION = 1e6;

/** Prices that depend on the date or the time of day change on a multiple of this. */
const QUARTER_HOUR = 900_000;

interface Priced extends Record<(typeof TOKEN_KINDS)[number], number> {
  model: string | null;
  /** The part of `cacheWrite` that is kept for an hour. */
  cacheWriteForHour?: number;
}

interface Listing {
  model: string;
  providerId?: string;
}

const listedPrice = ({ model, ...provider }: Listing, at: number) =>
  calcPrice({}, model, { ...provider, timestamp: new Date(at) })?.model_price;

/** A log names a model as its maker does, as OpenRouter or Bedrock do, or behind the name of some other gateway. */
const listingOf = (model: string, at: number): Listing | undefined =>
  [
    { model },
    { model, providerId: 'openrouter' },
    { model, providerId: 'aws' },
    { model: model.slice(model.lastIndexOf('/') + 1) },
  ].find((listing) => listedPrice(listing, at)?.output_mtok !== undefined);

/** Nothing asks the list to update itself, so this is the one that ships with it. */
const PROVIDERS = (await waitForUpdate()) ?? [];

/** The lengths of prompt past which some model's rates rise. */
const TIER_STARTS = PROVIDERS.flatMap(({ models }) => models)
  .flatMap(({ prices }) => (Array.isArray(prices) ? prices.map((conditional) => conditional.prices) : [prices]))
  .flatMap((rates) => Object.values(rates))
  .flatMap((rate) => (typeof rate === 'object' ? rate.tiers.map(({ start }) => start) : []));

/** A long prompt raises the rate of all the tokens of its reply. */
function rateAt(price: ModelPrice[string], promptTokens: number): number | undefined {
  if (typeof price !== 'object') return price;
  return price.tiers.findLast(({ start }) => promptTokens > start)?.price ?? price.base;
}

/** The list takes 30 µs for a reply, and a year has a million. So it is asked only for rates, which are kept. */
export class Prices {
  /** Replies whose prompts are past the same ones of these have the same rates, and can be priced together. */
  readonly tierStarts = [...new Set(TIER_STARTS)];
  readonly #listings = new Map<string, Listing | undefined>();
  readonly #rates = new Map<string, ModelPrice | undefined>();

  constructor(private readonly own: OwnPrices) {}

  /** In US dollars, or null for a model with no known price. */
  of(tokens: Priced, at: number, promptTokens: number): number | null {
    const { model, input, output, cacheRead, cacheWrite, cacheWriteForHour = 0 } = tokens;
    const rates = model ? this.#ratesOf(model, at) : undefined;
    if (!rates) return null;
    const rate = (name: string) => rateAt(rates[name], promptTokens);
    const [inputRate, outputRate] = [rate('input_mtok'), rate('output_mtok')];
    if (inputRate === undefined || outputRate === undefined) return null;
    const writeRate = rate('cache_write_mtok') ?? inputRate;
    const millionths =
      input * inputRate +
      output * outputRate +
      cacheRead * (rate('cache_read_mtok') ?? inputRate) +
      (cacheWrite - cacheWriteForHour) * writeRate +
      cacheWriteForHour * (rate('cache_write_1h_mtok') ?? writeRate);
    return millionths / MILLION;
  }

  #ratesOf(model: string, at: number): ModelPrice | undefined {
    const own = Object.hasOwn(this.own, model) ? this.own[model] : undefined;
    if (own)
      return {
        input_mtok: own.input,
        output_mtok: own.output,
        cache_read_mtok: own.cache_read,
        cache_write_mtok: own.cache_write,
      };
    if (!this.#listings.has(model)) this.#listings.set(model, listingOf(model, at));
    const listing = this.#listings.get(model);
    if (!listing) return undefined;
    const key = `${Math.floor(at / QUARTER_HOUR)} ${model}`;
    if (!this.#rates.has(key)) this.#rates.set(key, listedPrice(listing, at));
    return this.#rates.get(key);
  }
}
