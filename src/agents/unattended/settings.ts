// Reads the user's own settings of a CLI, from which a task takes their choice of provider and model.

import { existsSync, readFileSync } from 'node:fs';
import { extname } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import stripJsonComments from 'strip-json-comments';
import { PaddockError } from '../../protocol/errors.ts';
import { field } from '../signals/payload.ts';

export type Table = Record<string, unknown>;

export interface UsersSettings {
  path: string;
  values: unknown;
}

async function parse(source: string, ending: string): Promise<unknown> {
  if (ending === '.toml') return parseToml(source);
  if (/^\.ya?ml$/.test(ending)) return (await import('yaml')).default.parse(source, { logLevel: 'error' });
  return JSON.parse(stripJsonComments(source, { trailingCommas: true }).trim() || '{}');
}

/** The first of these files that exists. With none, it has no values. */
export async function usersSettings(usual: string, ...others: string[]): Promise<UsersSettings> {
  const path = [usual, ...others].find(existsSync);
  if (!path) return { path: usual, values: {} };
  const values = await parse(readFileSync(path, 'utf8'), extname(path)).catch(() => {
    // A parser's own message quotes the file, which may hold a key.
    throw new PaddockError(
      'refused',
      `A task takes its model from ${path}, which cannot be parsed. Fix it, and retry.`,
    );
  });
  return { path, values };
}

/** The entry of that name in the table at `path`. The name may have dots. */
export function entryIn({ values }: UsersSettings, path: string, name: string | undefined): Table | undefined {
  const found = Object.entries(field(values, path) ?? {}).find(([key]) => key === name)?.[1];
  return typeof found === 'object' && found ? found : undefined;
}

export const picked = (table: unknown, ...names: string[]): Table =>
  Object.fromEntries(Object.entries(table ?? {}).filter(([name]) => names.includes(name)));
