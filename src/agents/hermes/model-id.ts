// Hermes takes a provider and a model apart, and both may hold a colon or a slash. Paddock keeps them as one id.

const SEPARATOR = '::';

export const modelId = (provider: string, model: string): string => provider + SEPARATOR + model;

/** An id that names no provider is passed on whole. */
export function modelFlags(id: string): string[] {
  const at = id.indexOf(SEPARATOR);
  return at > 0 ? [`--provider=${id.slice(0, at)}`, `--model=${id.slice(at + SEPARATOR.length)}`] : [`--model=${id}`];
}
