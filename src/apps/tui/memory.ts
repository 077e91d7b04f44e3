import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import * as z from 'zod/mini';
import type { Tree } from './layout/splits.ts';

const tree: z.ZodMiniType<Tree> = z.lazy(() =>
  z.union([
    z.string(),
    z.object({
      direction: z.enum(['right', 'down']),
      share: z.number().check(z.gte(0), z.lte(1)),
      first: tree,
      second: tree,
    }),
  ]),
);

const MOST_KEPT_TEXTS = 100;

const texts = z._default(z.record(z.string(), z.string()), {});

const remembered = z.object({
  hidesList: z._default(z.boolean(), false),
  /** The keys of what was selected, latest first. */
  recent: z._default(z.array(z.string()), []),
  /** By host. */
  splits: z._default(z.record(z.string(), z.array(tree)), {}),
  /** The form for new work, by field. */
  form: texts,
  /** By agent. */
  models: texts,
  /** By the key of a workspace. */
  bases: texts,
  /** Unfinished comments and replies, and reviewers' remarks, by what they are about, oldest first. */
  kept: texts,
});

export type Remembered = z.output<typeof remembered>;

/** What the terminal workspace keeps from one opening to the next. None of it is worth an error. */
export class Memory {
  saved: Remembered;

  constructor(private readonly file: string) {
    this.saved = this.#read();
  }

  /** The change is made to the file as it is now, so that it undoes nothing that another terminal has saved. */
  update(change: (before: Remembered) => Partial<Remembered>): void {
    this.saved = { ...this.saved, ...change(this.saved) };
    const [stored, draft] = [this.#read(), `${this.file}.${process.pid}`];
    try {
      writeFileSync(draft, JSON.stringify({ ...stored, ...change(stored) }), { mode: 0o600 });
      renameSync(draft, this.file);
    } catch {
      // As on a full disk, which the server reports.
    }
  }

  /** Keeps a text that exists nowhere else. An empty one forgets it. */
  keep(about: string, text: string): void {
    if (text === this.kept(about)) return;
    this.update(({ kept }) => {
      const others = Object.entries(kept).filter(([other]) => other !== about);
      return { kept: Object.fromEntries([...others, ...(text ? [[about, text]] : [])].slice(-MOST_KEPT_TEXTS)) };
    });
  }

  kept(about: string): string {
    return this.saved.kept[about] ?? '';
  }

  #read(): Remembered {
    try {
      return remembered.parse(JSON.parse(readFileSync(this.file, 'utf8')));
    } catch {
      return remembered.parse({});
    }
  }
}
