import { renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { SYSTEM } from './system.ts';

/** In one step, so the link is never missing. On Windows it is a file that holds the target's name. */
export function pointLink(link: string, target: string): void {
  const draft = `${link}.${process.pid}`;
  rmSync(draft, { force: true });
  if (SYSTEM.posix) symlinkSync(target, draft);
  else writeFileSync(draft, target);
  renameSync(draft, link);
}
