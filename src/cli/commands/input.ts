import type { Command } from 'commander';
import { hasCode, PaddockError } from '../../protocol/errors.ts';
import { LIMITS, PASTE_TOO_LARGE } from '../../protocol/limits.ts';
import { PANE_HELP, TAKE_OPTION } from '../arguments.ts';
import { connect } from '../connect.ts';

async function readStdin(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of process.stdin) {
    length += chunk.length;
    if (length > LIMITS.pasteBytes) throw new PaddockError('limit', PASTE_TOO_LARGE);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function explainUncertainty(error: unknown): never {
  if (!hasCode(error, 'disconnected')) throw error;
  throw new PaddockError(
    'disconnected',
    'The server went away before it confirmed this input, and it was not sent again. `paddock read` shows whether it arrived.',
  );
}

export function inputCommands(program: Command): void {
  program
    .command('send')
    .summary('type text into a pane')
    .description('Types text into a pane. Long text, or text of several lines, arrives as one paste.')
    .argument('<pane>', PANE_HELP)
    .argument('<text>', 'the text, or - to read up to 16 MB from stdin; put -- before text that starts with a dash')
    .option('--enter', 'press Enter after it')
    .option(...TAKE_OPTION)
    .action(async (pane: string, text: string, { enter, take }) => {
      const bytes = text === '-' ? await readStdin() : Buffer.from(text);
      await (await connect()).api.panes.send({ pane, bytes, enter, take }).catch(explainUncertainty);
    });

  program
    .command('keys')
    .summary('press keys in a pane')
    .description('Presses keys in a pane, encoded as its program has asked for.')
    .argument('<pane>', PANE_HELP)
    .argument('<keys...>', 'such as Enter, Escape, C-c, S-Enter, M-b, Up, F5 or y')
    .option(...TAKE_OPTION)
    .action(async (pane: string, keys: string[], { take }) => {
      await (await connect()).api.panes.keys({ pane, keys, take }).catch(explainUncertainty);
    });
}
