import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { inMainCheckout } from '../../platform/project.ts';

/** Those of the names that are in the directory or above it, the nearest first. */
export function filesAbove(directory: string, names: string[]): string[] {
  const here = names.map((name) => join(directory, name)).filter((path) => existsSync(path));
  return directory === dirname(directory) ? here : [...here, ...filesAbove(dirname(directory), names)];
}

/** For a file of a linked worktree: the same one in the main checkout, if it has the same content. */
export function unchangedOriginal(file: string): string | null {
  const original = inMainCheckout(file);
  return original && existsSync(original) && readFileSync(original).equals(readFileSync(file)) ? original : null;
}
