import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { testWith } from '../../tests/rig/programs.ts';
import { registerLinks } from './browser.ts';
import { linkApplet } from './darwin/links.ts';

describe.runIf(process.platform === 'linux')('on Linux', () => {
  testWith('xdg-mime', 'xdg-open')('a registered link reaches the command as one word', () => {
    const home = mkdtempSync(join(tmpdir(), 'paddock-'));
    onTestFinished(() => {
      vi.unstubAllEnvs();
      rmSync(home, { recursive: true });
    });
    const env = { HOME: home, XDG_DATA_HOME: join(home, 'data'), XDG_CONFIG_HOME: join(home, 'config') };
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    registerLinks(['/bin/echo', 'open']);
    const link = 'paddock://terminal/a%20b/1;$(x)';
    const desktop = { ...env, PATH: '/usr/bin:/bin', DISPLAY: ':none', XDG_CURRENT_DESKTOP: 'X-Generic' };
    expect(`${execFileSync('xdg-open', [link], { env: desktop })}`).toBe(`open -- ${link}\n`);
    expect(readFileSync(join(home, 'config', 'mimeapps.list'), 'utf8')).toContain('paddock=paddock.desktop');
  });
});

test('the applet for macOS quotes each word, and the link, for the shell', () => {
  const [compile] = linkApplet(['/a "b"\\/node', 'open'], '/Users/me').steps;
  expect(compile).toContain(
    'do shell script quoted form of "/a \\"b\\"\\\\/node" & " " & quoted form of "open" & " " & quoted form of "--" & " " & quoted form of theLink',
  );
});
