import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createInstance } from './instance.ts';
import { freePort } from './sshd.ts';

const WORLD = {
  profiles: [
    { name: 'default' },
    { name: 'scout', display_name: 'Unused', ui_meta: { 'hermes-bots': { title: 'Research <b>desk</b>' } } },
    { name: 'ledger', display_name: 'Bookkeeper', description: 'Invoices and receipts' },
    { name: 'plain' },
  ],
  providers: [
    { slug: 'nous', name: 'Nous', models: ['big/one', 'dear'], unavailable_models: ['dear'] },
    { slug: 'custom:lab', name: 'Lab', models: ['big/one', 'small:8b'] },
    { slug: 'locked', name: 'Locked', models: ['any'], authenticated: false },
  ],
};

/** An instance with a stand-in for Hermes on its login PATH, and a port of its own for the service. */
export async function withHermes(settings = 'enabled = true') {
  const port = await freePort();
  const config = (lines) => `[assistants]\nport = ${port}\n${lines}\n`;
  const paddock = createInstance({ config: config(settings) });
  const program = join(paddock.bin, 'hermes');
  const standIn = join(import.meta.dirname, 'hermes-stand-in.mjs');
  writeFileSync(program, `#!/bin/sh\nexec '${process.execPath}' '${standIn}' "$@"\n`, { mode: 0o755 });
  writeFileSync(join(paddock.home, '.profile'), `PATH='${paddock.bin}:/usr/bin:/bin'\n`);

  const file = (name) => join(paddock.home, '.hermes', name);
  const replace = (path, content) => {
    writeFileSync(`${path}.next`, content);
    renameSync(`${path}.next`, path);
  };
  const lines = (name) => readFileSync(file(name), 'utf8').split('\n').filter(Boolean).map(JSON.parse);
  const hermes = {
    program,
    file,
    profiles: WORLD.profiles,
    /** How the stand-in differs from usual: `fails` or `holds` a method, `listsNothing`, `hidesToken`, other `profiles`. */
    behave: (changes) => replace(file('world.json'), JSON.stringify({ ...WORLD, ...changes })),
    configure: (lines) => replace(join(paddock.data, 'config.toml'), config(lines)),
    calls: (method) => lines('calls').filter((call) => !method || call.method === method),
    sessions: () => lines('sessions.json')[0],

    /** Starts the service as a user would. */
    async serve() {
      const child = spawn(program, ['serve', '--port', `${port}`], { env: paddock.env });
      onTestFinished(() => void child.kill());
      await once(child.stdout, 'data');
      return child;
    },
  };
  mkdirSync(file(''));
  writeFileSync(file('calls'), '');
  writeFileSync(file('sessions.json'), '[]');
  hermes.behave({});
  return { paddock, hermes };
}
