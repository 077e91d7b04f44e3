import * as z from 'zod';
import { AGENTS, userOnly } from './access.ts';
import { procedure } from './common.ts';

const value = z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]);

export const settings = {
  file: procedure<{ path: string }>(AGENTS)({}),
  /** Sets one key of `config.toml`, or with null removes it, and keeps the rest of the file as the user wrote it. */
  set: procedure(userOnly('change settings'))({
    key: z.array(z.string().min(1)).min(1).max(4),
    value: value.nullable(),
  }),
};
