import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import type { Connection } from '../../../client/connection.ts';
import { printable } from '../../../protocol/text.ts';
import { positionIn } from './position.ts';
import { type Candidate, LISTS, type Sources, VALUES } from './values.ts';

/** A shell is frozen while it completes, so a server that is busy or suspended is not waited for. */
const PATIENCE_MS = 2000;

interface Surroundings extends Pick<Sources, 'agents'> {
  /** It must start no server. */
  dial(): Promise<Connection | null>;
}

/** What a shell may offer for the last of these words, in the form that `scripts.ts` describes. */
export async function complete(program: Command, words: string[], { agents, dial }: Surroundings): Promise<string> {
  const { command, typed, valueOf: slot, may } = positionIn(program, words);
  const keys = slot ? [`${command.name()} ${slot.name()}`, slot.name()] : [];
  const values = keys.map((key) => VALUES[key]).find(Boolean);
  if (typeof values === 'string') return values;

  const ask: Sources['ask'] = (question) => {
    const answer = dial().then((connection) => (connection ? question(connection.api) : []));
    return Promise.race([answer.catch(() => []), sleep(PATIENCE_MS, [])]);
  };
  const help = command.createHelp();
  const candidates: Candidate[] = [
    ...(may.beCommand ? help.visibleCommands(command) : []).map(
      (below): Candidate => [below.name(), help.subcommandDescription(below)],
    ),
    ...(may.beOption ? help.visibleOptions(command) : []).map(
      ({ long, flags, description }): Candidate => [long ?? flags, description],
    ),
    ...(slot?.argChoices?.map((choice): Candidate => [choice]) ?? (await values?.({ agents, ask })) ?? []),
  ];
  const earlier = keys.some((key) => LISTS.includes(key)) ? typed.slice(0, typed.lastIndexOf(',') + 1) : '';
  // A task's title may be its branch, and its panes share both.
  const lines = [...new Map(candidates.map(([word, description]) => [word, description]))]
    .filter(([word]) => word === printable(word) && `${earlier}${word}`.toLowerCase().startsWith(typed.toLowerCase()))
    .map(([word, description = '']) => `${earlier}${word}\t${printable(description).slice(0, 80)}`);
  return ['words', ...lines].join('\n');
}
