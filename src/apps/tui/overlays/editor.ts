import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { assertPosix } from '../../../platform/system.ts';
import { PaddockError } from '../../../protocol/errors.ts';
import type { Field } from './field.ts';
import type { OverlayHost } from './overlay.ts';

/** Has the user change a field's text in `$VISUAL` or `$EDITOR`, which may hold flags. */
export async function editInEditor({ terminal }: OverlayHost, field: Field): Promise<void> {
  assertPosix('Writing in an editor');
  const editor = process.env.VISUAL || process.env.EDITOR || 'vi';
  await terminal.lend(async () => {
    const folder = await mkdtemp(join(tmpdir(), 'paddock-'));
    try {
      const file = join(folder, 'prompt.md');
      await writeFile(file, field.text);
      const [code] = await once(spawn('/bin/sh', ['-c', `${editor} "$0"`, file], { stdio: 'inherit' }), 'exit');
      if (code !== 0) throw new PaddockError('refused', `The editor, ${editor}, failed, so the text is as it was.`);
      field.text = new TextDecoder()
        .decode(await readFile(file))
        .replace(/\r\n?/g, '\n')
        .trimEnd();
    } finally {
      await rm(folder, { recursive: true });
    }
  });
}
