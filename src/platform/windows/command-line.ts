// Finding and starting programs. Windows passes a program one line, which the program splits itself, and a `.cmd`
// file is read by cmd.exe first. Nothing here calls the system.

import { win32 } from 'node:path';
import { PaddockError } from '../../protocol/errors.ts';

type Variables = Record<string, string | undefined>;

const STARTABLE = /\.(exe|com|cmd|bat)$/i;
const SHIM = /\.(cmd|bat)$/i;
const LONGEST = { line: 32_766, shimLine: 8191 };

const BLANK = /[ \t\n\v]/;
const MEANS_SOMETHING_TO_CMD = /[&|<>^(),;=]/;

/** Names have no letter case there. Of two spellings, the later wins. */
export const variableIn = (env: Variables, name: string): string | undefined =>
  Object.entries(env).findLast(([other]) => other.toUpperCase() === name.toUpperCase())?.[1];

const inSystem = (env: Variables, path: string) =>
  win32.join(variableIn(env, 'SystemRoot') ?? 'C:\\Windows', 'System32', path);

export const windowsPowerShell = (env: Variables): string => inSystem(env, 'WindowsPowerShell/v1.0/powershell.exe');

/** By PATH and PATHEXT. Unlike cmd.exe it does not try `cwd` first, where a repository could plant a program. */
export function resolveProgram(name: string, env: Variables, cwd: string, isFile: (path: string) => boolean) {
  const listed = (variable: string, otherwise: string) =>
    (variableIn(env, variable) || otherwise).replaceAll('"', '').split(';').filter(Boolean);
  // The file without an ending that npm puts beside a shim is for sh.
  const endings = ['', ...listed('PATHEXT', '.COM;.EXE;.BAT;.CMD')].map((ending) => ending.toLowerCase());
  const names = endings.map((ending) => name + ending).filter((file) => name && STARTABLE.test(file));
  const folders = /[\\/]/.test(name) ? [''] : listed('PATH', '');
  return folders.flatMap((folder) => names.map((file) => win32.resolve(cwd, folder, file))).find(isFile) ?? null;
}

/** Backslashes count only before a quote. */
const beforeQuote = (text: string) => text.replace(/\\+$/, '$&$&');

function quoted(word: string): string {
  if (word && !BLANK.test(word) && !word.includes('"')) return word;
  return `"${word.split('"').map(beforeQuote).join('\\"')}"`;
}

/**
 * cmd.exe reads a shim's arguments once for itself and again wherever the shim passes them on, and each reading uses
 * up a level of `^`. Quotes last, so only they are used. But cmd.exe counts a `\"` and the program does not, and so
 * after one they disagree on what is quoted. Then quotes open and close as needed: blanks must be inside them for the
 * program, and operators for cmd.exe.
 */
function quotedForShim(words: string[]): string[] {
  let insideForCmd = false;
  return words.map((word) => {
    let [text, inside] = ['', false];
    const toggle = () => {
      [text, inside, insideForCmd] = [`${beforeQuote(text)}"`, !inside, !insideForCmd];
    };
    if (!word || (!insideForCmd && (BLANK.test(word) || MEANS_SOMETHING_TO_CMD.test(word)))) toggle();
    for (const character of word) {
      if (BLANK.test(character) ? !inside : MEANS_SOMETHING_TO_CMD.test(character) && !insideForCmd) toggle();
      if (character === '"') [text, insideForCmd] = [`${beforeQuote(text)}\\`, !insideForCmd];
      text += character;
    }
    if (inside) toggle();
    return text;
  });
}

export interface Invocation {
  program: string;
  /** What follows the program's own name. */
  line: string;
}

/** How to start a program that has been resolved, so that it gets exactly these arguments. */
export function invocationOf([program = '', ...args]: string[], env: Variables): Invocation {
  const name = win32.basename(program);
  const isShim = SHIM.test(program);
  if (isShim && [program, ...args].some((word) => /[%\r\n]/.test(word)))
    throw new PaddockError(
      'refused',
      `${name} runs through cmd.exe, which cannot pass on a % or a line break. Leave those out, type the text into the pane, or install the program as an .exe.`,
    );
  const invocation = isShim
    ? {
        program: inSystem(env, 'cmd.exe'),
        line: `/d /s /c "${[`"${program}"`, ...quotedForShim(args)].join(' ')}"`,
      }
    : { program, line: args.map(quoted).join(' ') };
  const longest = isShim ? LONGEST.shimLine : LONGEST.line;
  if (wholeLine(invocation).length > longest)
    throw new PaddockError('limit', `The arguments for ${name} are over Windows's limit of ${longest} characters.`);
  return invocation;
}

export const wholeLine = ({ program, line }: Invocation): string => `"${program}" ${line}`;

/** The same for `spawn`. */
export const asSpawned = ({ program, line }: Invocation) => ({
  program,
  args: [line],
  options: { argv0: `"${program}"`, windowsVerbatimArguments: true },
});

/** Variables as CreateProcess wants them: each name once, in order. */
export function environmentBlock(env: Record<string, string>): string {
  const entries = new Map(Object.entries(env).map(([name, value]) => [name.toUpperCase(), `${name}=${value}\0`]));
  return `${[...entries.keys()]
    .sort()
    .map((name) => entries.get(name))
    .join('')}\0`;
}
