/** Long enough for a phone to get its network back. */
const KEPT_MS = 60 * 60_000;

/** Carries a call out once, however often it is sent under one key. A call that failed is forgotten. */
export class Repeats<Result> {
  readonly #results = new Map<string, Promise<Result>>();

  /** `stands` says whether what a call made is still there. If not, the call is carried out anew. */
  constructor(private readonly stands: (result: Result) => boolean) {}

  once(key: string | undefined, call: () => Promise<Result>): Promise<Result> {
    if (!key) return call();
    const earlier = this.#results.get(key);
    const result = earlier ? earlier.then((made) => (this.stands(made) ? made : call())) : call();
    const forget = () => this.#results.get(key) === result && this.#results.delete(key);
    this.#results.set(key, result);
    result.then(() => setTimeout(forget, KEPT_MS).unref(), forget);
    return result;
  }
}
