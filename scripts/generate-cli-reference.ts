// docs/reference/commands.md, from the definitions of the commands.

import type { Command } from 'commander';
import { defineCommands } from '../src/apps/cli/main.ts';

const program = await defineCommands();

export const PAGE = new URL('../docs/reference/commands.md', import.meta.url);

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

const groupsOf = (parent: Command) =>
  [...help.groupItems(below(parent), below(parent), (command) => command.helpGroup())].map(([heading, commands]) => ({
    heading: heading.replace(/:$/, ''),
    commands,
  }));

const link = (command: Command) => `[\`${command.name()}\`](#${nameOf(command).replaceAll(' ', '-')})`;

const subcommandGroups = (command: Command) =>
  groupsOf(command)
    .filter(({ heading }) => heading)
    .map(({ heading, commands }) => `- ${heading}: ${commands.map(link).join(', ')}`)
    .join('\n');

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
    subcommandGroups(command),
    ...below(command).flatMap((each) => sections(each, depth + 1)),
  ].filter(Boolean);
}

const contents = groupsOf(program).map(({ heading, commands }) =>
  [
    row(heading, 'Does'),
    row('---', '---'),
    ...commands.map((command) => row(link(command), sentence(help.subcommandDescription(command)))),
  ].join('\n'),
);

const chapters = groupsOf(program).flatMap(({ heading, commands }) => [
  `## ${heading}`,
  ...commands.flatMap((command) => sections(command, 3)),
]);

export const page = `<!-- Generated from the definitions in src/apps/cli/ by \`npm run docs\`. -->

# Command reference

[The command line](cli.md) has what all commands share, their JSON and their limits. \`--help\` after a command prints its section.

${contents.join('\n\n')}

Before any command:

${parameters(program)}

${chapters.join('\n\n')}
`;
