// The world that the manual's examples run in: the real Claude Code, and a model that plays their prompts.

import { mkdirSync, rmdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { write } from '../rig/git.ts';
import { createAgentInstance } from './scenarios.ts';

export const runs = (command) => ({ call: { name: 'Bash', input: { command } } });
export const writes = (file_path, content) => ({ call: { name: 'Write', input: { file_path, content } } });

/** Claude Code trusts the empty folder `~/PROJECT`, and asks before a command but not before an edit. */
export async function createReader(project) {
  const { instance, model } = await createAgentInstance((instance) => {
    instance.project = join(instance.home, project);
    mkdirSync(instance.project);
  });
  instance.env.PATH += `:${dirname(process.execPath)}`;
  write(instance.home, {
    '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n',
    '.profile': `PATH='${instance.env.PATH}'\n`,
    '.claude/settings.json': JSON.stringify({ permissions: { defaultMode: 'acceptEdits' } }),
  });
  const plays = (prompt, calls, text) => model.script({ prompt, title: prompt, steps: [...calls, { text }] });
  return { instance, plays };
}

export async function createTutorialReader() {
  const { instance, plays } = await createReader('greet');
  // The tutorial makes it.
  rmdirSync(instance.project);
  for (const name of ['hello', 'goodbye']) {
    const imports = `import assert from 'node:assert';\nimport { ${name} } from './${name}.js';\n`;
    const calls = [
      writes(`${name}.js`, `export const ${name} = (name) => \`${name}, \${name}\`;\n`),
      writes(`${name}.test.js`, `${imports}\nassert.equal(${name}('Ada'), '${name}, Ada');\n`),
      runs(`git add . && git commit -m "Add ${name}"`),
    ];
    plays(`Add ${name}.js`, calls, `Added ${name}.js and its test.`);
  }
  return instance;
}
