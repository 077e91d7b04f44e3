import { readFileSync } from 'node:fs';
import { parse, TomlError } from 'smol-toml';
import * as z from 'zod';
import { complaintOf } from '../../protocol/complaints.ts';
import { hasCode, messageOf, PaddockError } from '../../protocol/errors.ts';
import { didYouMean } from '../../protocol/suggest.ts';

/** What makes a line look right and still not be TOML. */
const SLIPS: [RegExp, string][] = [
  [/\r./, 'Its lines end in a bare carriage return. Save it with LF or CRLF.'],
  [/[\u00a0\u2000-\u200b\u3000]/, 'The line holds a special space. Type a plain one.'],
  [/[“”‘’]/, 'The line holds curly quotes. Type straight ones.'],
  [/^```/, 'Remove the Markdown fence.'],
  [/= *[^\s"'[{\d]/, 'Text goes in quotes, and true and false in lower case.'],
];

/** The line that sets a key, or failing that the line of its nearest parent. */
function lineOf(text: string, path: string[]): number {
  let table: string[] = [];
  const entries = new Map<string, number>();
  let best = { line: 1, depth: 0 };
  for (const [index, line] of text.split('\n').entries()) {
    const [, header, key] = /^\s*(?:\[+([^\]]+)\]|([^=#]+)=)/.exec(line) ?? [];
    const names = (header ?? key)?.split('.').map((name) => name.trim().replace(/^["']|["']$/g, ''));
    if (!names) continue;
    if (header) table = names;
    // The entries of an array of tables are numbered in a path.
    if (header && line.includes('[[')) {
      const entry = entries.get(`${names}`) ?? 0;
      entries.set(`${names}`, entry + 1);
      table = [...names, `${entry}`];
    }
    const full = (header ? table : [...table, ...names]).slice(0, path.length);
    if (full.length > best.depth && full.every((name, at) => name === path[at])) {
      best = { line: index + 1, depth: full.length };
    }
  }
  return best.line;
}

function keysAt(schema: z.core.$ZodType, path: string[]): string[] {
  if (schema instanceof z.ZodArray) return keysAt(schema.element, path.slice(1));
  if ('unwrap' in schema) return keysAt((schema as z.ZodOptional).unwrap(), path);
  if (schema instanceof z.ZodRecord) return keysAt(schema.valueType, path.slice(1));
  if (!(schema instanceof z.ZodObject)) return [];
  const [first, ...rest] = path;
  return first === undefined ? Object.keys(schema.shape) : keysAt(schema.shape[first], rest);
}

function explain(issue: z.core.$ZodIssue, schema: z.ZodType): { path: string[]; message: string } {
  const path = issue.path.map(String);
  const key = issue.code === 'unrecognized_keys' ? issue.keys[0] : undefined;
  if (key === undefined) {
    return {
      path,
      message: `${path.join('.')}: ${issue.message.replace(/[^.?]$/, '$&.')}`,
    };
  }
  const known = keysAt(schema, path);
  const advice = didYouMean(key, known) || ` This file takes ${known.join(', ')} there.`;
  return { path: [...path, key], message: `unknown key "${[...path, key].join('.')}".${advice}` };
}

/** A config file's text, which is empty if there is no such file. */
export function readConfigText(file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return '';
    const cause = hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA')
      ? 'not UTF-8 text. Save it as UTF-8'
      : messageOf(error);
    throw new PaddockError('invalid', `${file}: ${cause}.`);
  }
}

/** Parses the TOML of `file`. An error names the file, the line and the likely fix. */
export function parseConfig<Schema extends z.ZodType>(file: string, text: string, schema: Schema): z.output<Schema> {
  let values: unknown;
  try {
    // A string of several lines would keep its carriage returns, which a shell takes for part of a word.
    values = parse(text.replace(/^\ufeff|\r(?=\n)/g, ''));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const line = text.split('\n')[error.line - 1] ?? '';
    const slip = SLIPS.find(([pattern]) => pattern.test(line))?.[1] ?? '';
    throw new PaddockError('invalid', `${file}:${error.line}: ${error.message.split('\n')[0]}. ${slip}`.trim());
  }
  const { data, error } = schema.safeParse(values, { error: complaintOf });
  if (!error) return data;
  const lines = error.issues.map((issue) => explain(issue, schema));
  throw new PaddockError(
    'invalid',
    lines.map(({ path, message }) => `${file}:${lineOf(text, path)}: ${message}`).join('\n'),
  );
}

export const readConfigFile = <Schema extends z.ZodType>(file: string, schema: Schema): z.output<Schema> =>
  parseConfig(file, readConfigText(file), schema);
