import { expect, test } from 'vitest';
import { claude } from './claude/adapter.ts';
import { codex } from './codex/adapter.ts';
import { lastingFlags } from './own-flags.ts';

test.for([
  [claude, ['fix it', '--verbose'], ['--verbose']],
  [claude, ['--verbose', 'the prompt'], ['--verbose']],
  [claude, ['--add-dir', 'a', 'b', '--', 'other words'], ['--add-dir', 'a', 'b']],
  [
    claude,
    ['--append-system-prompt', 'be brief', '--model=opus', 'words'],
    ['--append-system-prompt', 'be brief', '--model=opus'],
  ],
  [claude, ['-r', 'abc', '--fork-session', '--permission-mode', 'plan', '-c'], ['--permission-mode', 'plan']],
  [codex, ['-c', 'a=1', 'resume', 'abc', '-s', 'read-only'], ['-c', 'a=1', '-s', 'read-only']],
])('keeps what configures, and drops what starts: %#', ([adapter, flags, kept]) => {
  expect(lastingFlags(adapter, flags, ['the prompt'])).toEqual(kept);
});
