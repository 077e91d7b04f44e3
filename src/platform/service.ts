// Starting the server at login. The service only runs `paddock server start`: the keeper restarts a server that dies,
// and the manager is told to end nothing, since the panes are among the service's processes.

import { join } from 'node:path';
import { homeIn } from './paths.ts';
import type { Environment } from './programs.ts';
import { assertPosix, systemOf } from './system.ts';

export interface Service {
  path: string;
  text: string;
  /** Commands, for after the file is written and for before it is removed. */
  enable: string[][];
  disable: string[][];
}

interface ServiceSpec {
  platform: NodeJS.Platform;
  /** Words that run the CLI. */
  command: string[];
  env: Environment;
  uid: number;
}

/** Those that choose the instance. */
const PLACES = ['PADDOCK_HOME', 'XDG_CONFIG_HOME', 'XDG_STATE_HOME', 'XDG_DATA_HOME'];

const placesIn = (env: Environment) => PLACES.flatMap((name) => (env[name] ? [[name, env[name]] as const] : []));

const forSystemd = (text: string) => JSON.stringify(text).replaceAll('%', '%%');
const forXml = (text: string) => text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

function systemd({ command, env }: ServiceSpec): Service {
  const run = command.map((word) => forSystemd(word).replaceAll('$', '$$$$')).join(' ');
  const lines = [
    '[Unit]',
    'Description=Paddock',
    '',
    '[Service]',
    'Type=oneshot',
    'RemainAfterExit=yes',
    `ExecStart=${run} server start`,
    `ExecReload=${run} server restart`,
    'KillMode=process',
    'OOMPolicy=continue',
    'TasksMax=infinity',
    ...placesIn(env).map(([name, value]) => `Environment=${forSystemd(`${name}=${value}`)}`),
    '',
    '[Install]',
    'WantedBy=default.target',
    '',
  ];
  const control = ['systemctl', '--user'];
  return {
    path: join(env.XDG_CONFIG_HOME || join(homeIn(env), '.config'), 'systemd/user/paddock.service'),
    text: lines.join('\n'),
    enable: [
      [...control, 'daemon-reload'],
      [...control, 'enable', '--now', 'paddock.service'],
    ],
    disable: [[...control, 'disable', '--now', 'paddock.service']],
  };
}

function launchd({ command, env, uid }: ServiceSpec): Service {
  const label = 'dev.paddock.server';
  const path = join(homeIn(env), 'Library/LaunchAgents', `${label}.plist`);
  const string = (text: string) => `<string>${forXml(text)}</string>`;
  const variables = placesIn(env).map(([name, value]) => `<key>${name}</key>${string(value)}`);
  const text = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0"><dict>
  <key>Label</key>${string(label)}
  <key>ProgramArguments</key><array>${[...command, 'server', 'start'].map(string).join('')}</array>
  <key>EnvironmentVariables</key><dict>${variables.join('')}</dict>
  <key>RunAtLoad</key><true/>
  <key>AbandonProcessGroup</key><true/>
  <key>ProcessType</key>${string('Interactive')}
</dict></plist>
`;
  return {
    path,
    text,
    enable: [['launchctl', 'bootstrap', `gui/${uid}`, path]],
    disable: [['launchctl', 'bootout', `gui/${uid}/${label}`]],
  };
}

export function serviceFor(wanted: ServiceSpec): Service {
  assertPosix('Starting at login', systemOf(wanted.platform));
  return (wanted.platform === 'darwin' ? launchd : systemd)(wanted);
}
