export type ErrorCode =
  | 'invalid'
  | 'not-found'
  | 'limit'
  | 'refused'
  | 'control-held'
  /** What an answer named is no longer open. Nothing was sent. */
  | 'stale'
  /** Input was sent, and the agent gave no sign of taking it. It is not sent again. */
  | 'unconfirmed'
  /** A prompt was not sent, because of what its pane shows. It stays queued. */
  | 'held'
  | 'timeout'
  /** The link dropped before an answer came, so the call may or may not have run. */
  | 'disconnected'
  | 'unauthorized'
  /** The connection's rights do not cover it. */
  | 'forbidden'
  | 'incompatible'
  | 'internal';

/** A failure whose message is written for the user: it names the cause and the next step. */
export class PaddockError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const hasCode = (error: unknown, ...codes: string[]): boolean =>
  error instanceof Error && 'code' in error && codes.includes(String(error.code));
