import { type Command, Option } from 'commander';
import { PaddockError } from '../../../protocol/errors.ts';
import { JSON_OPTION } from '../arguments.ts';
import { connect } from '../connect.ts';
import { print, show, warn } from '../output.ts';

const LINK = /^paddock:\/\/terminal\/([^?#]+)\/([\w-]+)\/?(?:[?#].*)?$/i;

export function openCommand(program: Command): void {
  program
    .command('open')
    .summary('open a paddock:// link')
    .description(
      'Opens paddock://terminal/PROJECT/TASK in the web workspace, at the choice of inspecting or taking over. A link does nothing by itself.',
    )
    .argument('[url]')
    .option('--no-open', 'only print where it leads')
    .addOption(new Option('--register', 'make the desktop open such links with this command').conflicts('json'))
    .option(...JSON_OPTION)
    .action(async (url: string | undefined, { open, register, json }, command: Command) => {
      const browser = await import('../../../platform/browser.ts');
      if (register) {
        const { lastingNode } = await import('../../../platform/builds.ts');
        return print(`Wrote ${browser.registerLinks([lastingNode(), ...process.argv.slice(1, 2), 'open'])}.`);
      }
      const [, project = '', id = ''] =
        (url && LINK.exec(url.trim())) || command.error('Write a link such as paddock://terminal/PROJECT/TASK.');
      const { api } = await connect();
      const task = await api.tasks.get({ task: id });
      const named = decodeURIComponent(project);
      if (
        !task.project.endsWith(`/${named.replace(/^\//, '')}`) &&
        (await api.workspaces.open({ path: task.project })).id !== named
      )
        throw new PaddockError('not-found', `The project "${named}" has no task ${id}.`);
      const link = { url: `${(await api.web.link({ path: task.project })).url}&terminal=${task.id}` };
      show(link, { json }, () => link.url);
      const failure = open && browser.openInBrowser(link.url, {});
      if (failure) warn(`${failure} Open the link yourself, or run \`paddock task open ${task.id}\`.`);
    });
}
