// What the commands for tasks share.

import { readFileSync } from 'node:fs';
import { type Command, Option } from 'commander';
import type { Api } from '../../protocol/contract/index.ts';
import { SANDBOX_KINDS, type Task } from '../../protocol/task.ts';
import { JSON_OPTION, TASK_HELP } from './arguments.ts';
import { shortName } from './names.ts';
import { findAll } from './operands.ts';

export const sandboxOption = () =>
  new Option('--sandbox <kind>', 'where it runs (default: bwrap on Linux, else docker)').choices(SANDBOX_KINDS);

export const textOf = (text: string | undefined) => (text === '-' ? new TextDecoder().decode(readFileSync(0)) : text);

export const asTarget = (task: Task) => ({ id: task.id, name: shortName(task.title), task });

export const findTasks = (api: Api, references: string[]) =>
  findAll(references, async (reference) => asTarget(await api.tasks.get({ task: reference })));

export const subcommand = (task: Command, name: string, operand: string, description: string) =>
  task
    .command(name)
    .description(description)
    .argument(operand, TASK_HELP)
    .option(...JSON_OPTION);
