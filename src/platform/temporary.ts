import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

let parent = tmpdir();

/**
 * A server may be killed before it has deleted a temporary folder, so it keeps them where the next one will look.
 * Gives those that earlier servers left.
 */
export function keepTemporaryFoldersIn(folder: string): string[] {
  parent = folder;
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

/** For a folder that the caller makes and deletes. */
export const temporaryPath = (): string => join(parent, `paddock-${randomUUID()}`);

export async function withTemporaryFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = temporaryPath();
  await mkdir(folder, { recursive: true, mode: 0o700 });
  return use(folder).finally(() => rm(folder, { recursive: true, force: true }));
}
