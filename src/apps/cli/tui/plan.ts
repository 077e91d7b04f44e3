import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readConfigFile } from '../../../platform/config/parse.ts';
import { instancePaths } from '../../../platform/paths.ts';
import { PROJECT_CONFIG } from '../../../platform/project.ts';
import { projectConfig, userConfig } from '../../../protocol/config.ts';
import { hasEnded } from '../../../protocol/group.ts';
import { connectIfRunning } from '../connect.ts';
import { show, table } from '../output.ts';
import { findProject } from './project.ts';

const NEXT = {
  open: 'open the terminal workspace, and start no agent',
  start: 'start a main agent, once you confirm',
  reconnect: 'reconnect to the main agent',
  recover: 'say that the main agent has stopped, and restart nothing',
  unknown: 'start the server, which knows whether there is a main agent',
};

/** It starts no server, so without one it gives only what the files say. */
export async function plan(options: { agent?: string; config?: string; json?: boolean }): Promise<void> {
  const paths = instancePaths();
  const { path, config: given } = findProject(options.config);
  const api = (await connectIfRunning())?.api;
  const group = await api?.groups.find({ path });
  const config = given ?? group?.config ?? undefined;
  const projectFile = config ?? join(path, PROJECT_CONFIG);
  const user = readConfigFile(paths.config, userConfig);
  const configured = readConfigFile(projectFile, projectConfig).agent ?? user.agent;
  const choices = await api?.groups.choices({ path, config });
  const fromFiles = configured === undefined ? null : { id: configured, because: 'configured' };
  const flags = [options.agent && '--agent', options.config && '--config'].filter(Boolean);
  const withoutGroup = flags.length > 0 ? 'start' : 'open';
  const withoutMain = api || !existsSync(paths.database) ? withoutGroup : 'unknown';

  const resolved = {
    root: path,
    projectConfig: existsSync(projectFile) ? projectFile : null,
    userConfig: paths.config,
    state: paths.state,
    socket: paths.socket,
    serverRunning: api !== undefined,
    agent: options.agent ? { id: options.agent, because: 'named by --agent' } : (choices?.preferred ?? fromFiles),
    installed: choices?.agents.map(({ id }) => id) ?? null,
    prefix: user.tui.prefix,
    control: user.tui.control ?? 'manual',
    main: group?.main ?? null,
    action: group?.main ? (hasEnded(group.main) ? 'recover' : 'reconnect') : withoutMain,
  } as const;
  show(resolved, options, ({ agent, installed, main, ...rest }) =>
    table([
      ['Project root', rest.root],
      ['Project config', rest.projectConfig ?? 'none'],
      ['User config', `${rest.userConfig}${existsSync(rest.userConfig) ? '' : ' (absent)'}`],
      ['State', rest.state],
      ['Server', rest.serverRunning ? rest.socket : 'not running'],
      ['Default agent', agent ? `${agent.id} (${agent.because})` : 'the last used, else the first installed'],
      ...(installed ? [['Installed', installed.join(', ') || 'none']] : []),
      ['Prefix', rest.prefix],
      ['Control', rest.control],
      ...(main ? [['Main', `${main.agent ?? 'a pane'}, ${main.status}`]] : []),
      [`\`${['paddock', ...flags].join(' ')}\` would`, NEXT[rest.action]],
    ]),
  );
}
