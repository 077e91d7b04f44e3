import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { processes } from '../../platform/processes.ts';
import { Feed } from '../../protocol/feed.ts';
import { NotifyCommand, runCommand } from './notify.ts';

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'paddock-notify-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return { PATH: process.env.PATH, folder };
}

test('a command that hangs is ended with all that it started', async () => {
  const env = scratch();
  const hanging = runCommand('sleep 600 & echo $! > "$folder/pid"; wait', 'x'.repeat(1e6), env, 1000);
  await expect(hanging).rejects.toThrow('it was stopped after 1 s.');
  await expect.poll(() => processes.one(Number(readFileSync(join(env.folder, 'pid'), 'utf8')))).toBeUndefined();
});

test('only four run at once, the rest are taken when their turn comes, and a success ends a problem', async () => {
  const [env, feed] = [scratch(), new Feed()];
  const notify = 'cd "$folder"; until [ -e go ]; do sleep 0.02; done; cat > "item-$$"';
  const command = new NotifyCommand({ user: { notify } }, { get: async () => env }, feed);
  feed.report('notify', 'An earlier failure.');
  let taken = 0;
  for (let count = 0; count < 9; count++) command.add(() => ({ item: { id: taken++ }, title: '', host: null }));
  await expect.poll(() => taken).toBe(4);
  writeFileSync(join(env.folder, 'go'), '');
  await expect.poll(() => readdirSync(env.folder)).toHaveLength(10);
  expect(feed.state.problems).toEqual({});
});
