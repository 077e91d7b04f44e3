// What tokens would cost at the providers' list prices. The list is large, so this is loaded only when it is needed.

import { calcPrice, type ModelPrice } from '@pydantic/genai-prices';
import type { Total } from '../../../agents/logs/reader.ts';
import type { OwnPrices } from '../../../protocol/config.ts';

const MILLION = 1e6;

/** Prices that depend on the date or the time of day change on a multiple of this. */
const QUARTER_HOUR = 900_000;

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

/** A long prompt raises the rate of all the tokens of its reply. */
function rateAt(price: ModelPrice[string], promptTokens: number): number | undefined {
  if (typeof price !== 'object') return price;
  return price.tiers.findLast(({ start }) => promptTokens > start)?.price ?? price.base;
}

/** The list takes 30 µs for a reply, and a year has a million. So it is asked only for rates, which are kept. */
export class Prices {
  readonly #listings = new Map<string, Listing | undefined>();
  readonly #rates = new Map<string, ModelPrice | undefined>();

  constructor(private readonly own: OwnPrices) {}

  /** In US dollars, or null for a model with no known price. */
  ofReply(tokens: Total, at: number): number | null {
    return this.#cost(tokens, at, tokens.input + tokens.cacheRead + tokens.cacheWrite);
  }

  /** For many replies together, of which nobody knows how long each prompt was. */
  ofTotal(tokens: Total, at: number): number | null {
    return this.#cost(tokens, at, 0);
  }

  #cost(tokens: Total, at: number, promptTokens: number): number | null {
    const { model, input, output, cacheRead, cacheWrite, cacheWriteForHour = 0 } = tokens;
    const rates = model ? this.#ratesOf(model, at) : undefined;
    if (!rates) return null;
    const rate = (name: string) => rateAt(rates[name], promptTokens);
    const [inputRate, outputRate] = [rate('input_mtok'), rate('output_mtok')];
    if (inputRate === undefined || outputRate === undefined) return null;
    const writeRate = rate('cache_write_mtok') ?? inputRate;
    const forHour = Math.min(Math.max(cacheWriteForHour, 0), cacheWrite);
    const millionths =
      input * inputRate +
      output * outputRate +
      cacheRead * (rate('cache_read_mtok') ?? inputRate) +
      (cacheWrite - forHour) * writeRate +
      forHour * (rate('cache_write_1h_mtok') ?? writeRate);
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
