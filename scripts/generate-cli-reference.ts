// docs/cli-reference.md, from the definitions of the commands.

import type { Command } from 'commander';
import { program } from '../src/apps/cli/main.ts';

export const PAGE = new URL('../docs/cli-reference.md', import.meta.url);

const help = program.createHelp();

const below = (command: Command) => help.visibleCommands(command).filter((each) => each.name() !== 'help');
const nameOf = (command: Command): string =>
  command.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name();
const sentence = (text: string) => text.replace(/^./, (first) => first.toUpperCase());
const row = (...cells: string[]) =>
  `| ${cells.map((cell) => cell.replaceAll('|', '\\|').replaceAll('\n', ' ')).join(' | ')} |`;

function parameters(command: Command): string {
  const rows = [
    ...command.registeredArguments.map((argument) =>
      row(`\`${argument.name()}\``, sentence(help.argumentDescription(argument))),
    ),
    ...help
      .visibleOptions(command)
      .filter(({ long }) => long !== '--help')
      .map((option) => row(`\`${option.flags}\``, sentence(help.optionDescription(option)))),
  ];
  return rows.length > 0 ? [row('Argument or option', 'Meaning'), row('---', '---'), ...rows].join('\n') : '';
}

function sections(command: Command, depth: number): string[] {
  // Indented lines of a description are commands, and keep their form.
  const description = sentence(command.description()).replace(
    /(\n {2}.*)+/g,
    (lines) => `\n${lines.replaceAll('\n', '\n  ')}`,
  );
  return [
    `${'#'.repeat(depth)} ${nameOf(command)}`,
    `    ${help.commandUsage(command)}`,
    /[.\n]/.test(description.at(-1) ?? '') || description.includes('\n    ') ? description : `${description}.`,
    parameters(command),
    ...below(command).flatMap((each) => sections(each, depth + 1)),
  ].filter(Boolean);
}

const contents = below(program).map((command) =>
  row(`[\`${command.name()}\`](#paddock-${command.name()})`, sentence(help.subcommandDescription(command))),
);

export const page = `<!-- Generated from the definitions in src/apps/cli/ by \`npm run docs\`. -->

# Command reference

[cli.md](cli.md) has what all commands share, their JSON and their limits. \`--help\` after a command prints its section.

${[row('Command', 'Does'), row('---', '---'), ...contents].join('\n')}

Before any command:

${parameters(program)}

${below(program)
  .flatMap((command) => sections(command, 2))
  .join('\n\n')}
`;
