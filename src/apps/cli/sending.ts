import { hasCode, PaddockError } from '../../protocol/errors.ts';
import { LIMITS, PASTE_TOO_LARGE } from '../../protocol/limits.ts';

/** The text of an argument, or with `-` all of stdin. */
export async function textArgument(text: string): Promise<Buffer> {
  if (text !== '-') return Buffer.from(text);
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of process.stdin) {
    length += chunk.length;
    if (length > LIMITS.pasteBytes) throw new PaddockError('limit', PASTE_TOO_LARGE);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export function explainUncertainty(error: unknown): never {
  if (!hasCode(error, 'disconnected')) throw error;
  throw new PaddockError(
    'disconnected',
    'The server went away before it confirmed this input, and it was not sent again. `paddock read` shows whether it arrived.',
  );
}
