// Changes one key of a TOML file in place, so that the user's comments, order and line ends stay as they are.

import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, realpathSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { type AST, getStaticTOMLValue, parseTOML } from 'toml-eslint-parser';
import type * as z from 'zod';
import { parseConfig, readConfigText } from './parse.ts';

export type Setting = string | number | boolean | string[];

/** The top of the file, a `[table]`, or an `{ inline = table }`. */
interface TomlTable {
  path: string[];
  pairs: AST.TOMLKeyValue[];
  node: AST.TOMLTopLevelTable | AST.TOMLTable | AST.TOMLInlineTable;
}

const startsWith = (path: string[], prefix: string[]) => prefix.every((name, index) => name === path[index]);
const quoted = (text: string) => JSON.stringify(text).replaceAll('\x7f', '\\u007f');
const dotted = (path: string[]) => path.map((name) => (/^[\w-]+$/.test(name) ? name : quoted(name))).join('.');
const literal = (value: Setting): string =>
  Array.isArray(value) ? `[${value.map(quoted).join(', ')}]` : typeof value === 'string' ? quoted(value) : `${value}`;
const pathOf = (holder: TomlTable, pair: AST.TOMLKeyValue) => [...holder.path, ...getStaticTOMLValue(pair.key)];

function holdersIn(node: TomlTable['node'], path: string[]): TomlTable[] {
  const children: (AST.TOMLKeyValue | AST.TOMLTable)[] = node.body;
  const holder = { path, node, pairs: children.filter((child) => child.type === 'TOMLKeyValue') };
  const inner = children.flatMap((child) => {
    if (child.type === 'TOMLTable') return holdersIn(child, child.resolvedKey.map(String));
    return child.value.type === 'TOMLInlineTable' ? holdersIn(child.value, pathOf(holder, child)) : [];
  });
  return [holder, ...inner];
}

export function withSetting(text: string, key: string[], value: Setting | null): string {
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const splice = (from: number, to: number, insert = '') => text.slice(0, from) + insert + text.slice(to);
  const lineEnd = (from: number) => from + text.slice(from).search(/\r?\n|$/);
  const holders = holdersIn(parseTOML(text.replace(/^\ufeff/, ' ')).body[0], []);

  for (const holder of holders) {
    const index = holder.pairs.findIndex((pair) => dotted(pathOf(holder, pair)) === dotted(key));
    const [before, pair, after] = [holder.pairs[index - 1], holder.pairs[index], holder.pairs[index + 1]];
    if (!pair) continue;
    if (value !== null) return splice(...pair.value.range, literal(value));
    const [from, to] = pair.range;
    if (holder.node.type === 'TOMLInlineTable')
      return after ? splice(from, after.range[0]) : splice(before?.range[1] ?? from, to);
    return splice(from, to + (/^[ \t]*(\r?\n)?/.exec(text.slice(to))?.[0].length ?? 0));
  }
  if (value === null) return text;

  const parent = key.slice(0, -1);
  const [holder] = holders
    .filter(({ path }) => startsWith(parent, path))
    .sort((a, b) => b.path.length - a.path.length) as [TomlTable];
  const line = `${dotted(key.slice(holder.path.length))} = ${literal(value)}`;
  const last = holder.pairs.at(-1)?.range[1];
  if (holder.node.type === 'TOMLInlineTable') {
    return last ? splice(last, last, `, ${line}`) : splice(...holder.node.range, `{ ${line} }`);
  }
  // A table that dotted keys began cannot be opened again with a header.
  if (holder.path.length < parent.length && !holder.pairs.some((pair) => startsWith(pathOf(holder, pair), parent))) {
    const gap = text.trim() === '' ? '' : text.endsWith('\n') ? eol : eol + eol;
    return `${text}${gap}[${dotted(parent)}]${eol}${dotted(key.slice(-1))} = ${literal(value)}${eol}`;
  }
  const anchor = last ?? (holder.node.type === 'TOMLTable' ? holder.node.key.range[1] : undefined);
  const top = text.startsWith('\ufeff') ? 1 : 0;
  return anchor ? splice(lineEnd(anchor), lineEnd(anchor), eol + line) : splice(top, top, line + eol);
}

export const withTable = (text: string, name: string, values: Record<string, Setting | undefined>): string =>
  Object.entries(values).reduce((text, [key, value]) => withSetting(text, [name, key], value ?? null), text);

export const setInFile = (file: string, schema: z.ZodType, key: string[], value: Setting | null): void =>
  editFile(file, schema, (text) => withSetting(text, key, value));

/** Refuses, and changes nothing, if the file is broken now or would be. A link stays a link. */
export function editFile(file: string, schema: z.ZodType, change: (text: string) => string, modeIfNew = 0o600): void {
  const before = readConfigText(file);
  parseConfig(file, before, schema);
  const after = change(before);
  parseConfig(file, after, schema);
  const exists = existsSync(file);
  const target = exists ? realpathSync(file) : file;
  mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
  // In a repository, any name that can be foreseen may be the user's file, or a link to one.
  const draft = `${target}.${randomUUID()}`;
  writeFileSync(draft, after, { mode: exists ? statSync(target).mode : modeIfNew, flush: true });
  renameSync(draft, target);
}
