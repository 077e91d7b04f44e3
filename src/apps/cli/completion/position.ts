import type { Argument, Command, Option } from 'commander';

/** What the last of some words is, by the definitions. */
export interface Position {
  command: Command;
  /** Its start, without the `--option=` before it. */
  typed: string;
  /** The option or argument that it is a value of. */
  valueOf: Option | Argument | undefined;
  may: { beOption: boolean; beCommand: boolean };
}

export function positionIn(program: Command, words: string[]): Position {
  let command = program;
  let awaited: Option | undefined;
  let operands = 0;
  let literal = false;
  const optionTaking = (flag: string | undefined) =>
    command.options.find(({ long, short, required }) => required && flag && (flag === long || flag === short));

  for (const word of words.slice(0, -1)) {
    const below = operands === 0 && command.commands.find((known) => known.name() === word);
    if (awaited) awaited = undefined;
    else if (literal) operands++;
    else if (word === '--') literal = true;
    else if (/^-./.test(word)) awaited = optionTaking(word);
    else if (below) command = below;
    else operands++;
  }

  const last = words.at(-1) ?? '';
  const [, flag, value = ''] = (!awaited && !literal && /^(--[^=]+)=(.*)$/s.exec(last)) || [];
  if (awaited || flag) {
    const may = { beOption: false, beCommand: false };
    return { command, typed: flag ? value : last, valueOf: awaited ?? optionTaking(flag), may };
  }
  const { registeredArguments: expected } = command;
  const argument = expected[operands] ?? expected.find(({ variadic }) => variadic);
  const beOption = !literal && last.startsWith('-');
  const may = { beOption, beCommand: !literal && !beOption && operands === 0 };
  return { command, typed: last, valueOf: beOption ? undefined : argument, may };
}
