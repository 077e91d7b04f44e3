import { PaddockError } from '../../protocol/errors.ts';
import { printable } from '../../protocol/text.ts';

/** Returns if the user agrees, or did so beforehand with `--yes`. */
export async function confirm(question: string, { yes }: { yes?: boolean }): Promise<void> {
  if (yes) return;
  if (!process.stdin.isTTY)
    throw new PaddockError('refused', `${question} There is no terminal to ask on, so add --yes.`);
  const { createInterface } = await import('node:readline');
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((resolve) => {
    lines.on('close', () => resolve('')).question(`${printable(question)} [y/N] `, resolve);
  });
  lines.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new PaddockError('refused', 'Cancelled. Nothing was changed.');
}

export const agrees = (question: string): Promise<boolean> =>
  confirm(question, {}).then(
    () => true,
    () => false,
  );
