import { readFileSync } from 'node:fs';
import { Argument, type Command } from 'commander';
import { dialLocal } from '../../../client/local.ts';
import { instancePaths } from '../../../platform/paths.ts';
import { print } from '../output.ts';
import { PACKAGE_ROOT } from '../package.ts';

const packaged = (path: string) => readFileSync(`${PACKAGE_ROOT}/${path}`, 'utf8');

export function scriptingCommands(program: Command): void {
  program
    .command('guide')
    .summary('print a short guide to Paddock for an agent')
    .description('print a short guide to Paddock that an agent can be given')
    .action(() => print(packaged('dist/agent-guide.md').trimEnd()));

  program
    .command('completion')
    .summary("print a shell's completion script")
    .description(
      'Prints the script that completes these commands in a shell. Load it from its start-up file:\n' +
        '  bash: eval "$(paddock completion bash)"\n' +
        '  zsh:  eval "$(paddock completion zsh)", after compinit\n' +
        '  fish: paddock completion fish | source',
    )
    .addArgument(new Argument('<shell>', 'the shell').choices(['bash', 'zsh', 'fish']))
    .action(async (shell: 'bash' | 'zsh' | 'fish') => print((await import('../completion/scripts.ts')).SCRIPTS[shell]));

  program
    .command('__complete', { hidden: true })
    .argument('[words...]')
    .action(async (words: string[]) => {
      const { complete } = await import('../completion/complete.ts');
      const agents = () => JSON.parse(packaged('dist/agents.json'));
      print(await complete(program, words, { agents, dial: () => dialLocal(instancePaths(), 'a completion') }));
    });
}
