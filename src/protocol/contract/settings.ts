import * as z from 'zod';
import { procedure } from './common.ts';

const value = z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]);

export const settings = {
  file: procedure<{ path: string }>()({}),
  /** Sets one key of `config.toml`, or with null removes it, and keeps the rest of the file as the user wrote it. */
  set: procedure()({ key: z.array(z.string().min(1)).min(1).max(4), value: value.nullable() }),
};
