import { hasCode } from '../../../protocol/errors.ts';

/** Ignores the failures that the mirrored state already shows, and throws any other. */
export function ignoreShown(error: unknown): void {
  if (!hasCode(error, 'control-held', 'disconnected', 'not-found', 'refused')) throw error;
}
