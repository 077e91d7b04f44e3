import { existsSync } from 'node:fs';
import { mkdir, readdir, realpath, rm, stat } from 'node:fs/promises';
import { basename, dirname, join, normalize } from 'node:path';
import { saveUpload } from '../../panes/upload.ts';
import { PaddockError } from '../../protocol/errors.ts';

const LIFE_MS = 30 * 24 * 60 * 60_000;

/** Files for first prompts, which are written before there is a pane to keep them. Each has a folder of its own. */
export class Attachments {
  constructor(private readonly folder: string) {}

  async save(file: { name: string; bytes: Uint8Array }): Promise<string> {
    const folder = await this.#open();
    for (const name of await readdir(folder)) {
      const path = join(folder, name);
      if (Date.now() - (await stat(path)).mtimeMs > LIFE_MS) await rm(path, { recursive: true, force: true });
    }
    return saveUpload(folder, file);
  }

  /** Their folders are mounted in a sandbox, so no other path may pass for one. */
  async foldersOf(paths: string[]): Promise<string[]> {
    if (paths.length === 0) return [];
    const folder = await this.#open();
    return paths.map(normalize).map((path) => {
      if (dirname(dirname(path)) === folder && existsSync(path)) return dirname(path);
      throw new PaddockError('not-found', `${basename(path)} is not among the attached files. Attach it again.`);
    });
  }

  async #open(): Promise<string> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    return realpath(this.folder);
  }
}
