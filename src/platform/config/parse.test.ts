import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { userConfig } from '../../protocol/config.ts';
import { readConfigFile } from './parse.ts';

function read(content) {
  const folder = mkdtempSync(join(tmpdir(), 'paddock-config-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'config.toml'), content);
  return readConfigFile(join(folder, 'config.toml'), userConfig);
}

test('a byte-order mark, Windows line ends and blank lines change nothing', () => {
  expect(read('\ufeff\r\nshell = "zsh"\r\n\r\n[web]\r\nport = 80')).toEqual(read('shell = "zsh"\n[web]\nport = 80\n'));
});

test.each([
  ['\nShell = "zsh"', 'config.toml:2: unknown key "Shell". Did you mean "shell"?'],
  ['[agents.claude]\nmodel = "a"\nflag = ""', 'config.toml:3: unknown key "agents.claude.flag". Did you mean "flags"?'],
  ['[web]\n\nport = "80"', 'config.toml:3: web.port: must be a number.'],
  ['# note\nshell = zsh', /config.toml:2: .*Text goes in quotes/],
  ['shell = “zsh”', 'curly quotes'],
  [Buffer.from('\ufeffshell = "zsh"', 'utf16le'), 'not UTF-8 text'],
])('%s is an error that says where and why', (content, message) => {
  expect(() => read(content)).toThrow(message);
});

test('a string of several lines is the same with Windows line ends', () => {
  const text = '[agents.claude]\nflags = """\n--verbose\n--debug\n"""\n';
  expect(read(text.replaceAll('\n', '\r\n'))).toEqual(read(text));
});
