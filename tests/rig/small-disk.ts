import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { testUnless } from './programs.ts';

function canMount() {
  try {
    execFileSync('unshare', ['--mount', 'mount', '-t', 'tmpfs', 'none', '/mnt'], { stdio: 'ignore' });
    return true;
  } catch {
    return false;
  }
}

export const testOnSmallDisk = testUnless(canMount() ? [] : ['the right to mount a tmpfs']);

/** A folder that holds 40 MB. Ask for it before the instance that uses it, which then stops before this goes. */
export function smallDisk() {
  const mounted = mkdtempSync(join(tmpdir(), 'paddock-disk-'));
  onTestFinished(() => {
    execFileSync('umount', ['--lazy', mounted]);
    rmSync(mounted, { recursive: true });
  });
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=40m', 'none', mounted]);
  return mounted;
}
