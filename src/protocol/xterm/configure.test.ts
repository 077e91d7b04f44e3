import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import headless from '@xterm/headless';
import { expect, test } from 'vitest';
import { configureXterm, XTERM_OPTIONS } from './configure.ts';
import { ENGINE_WIDTHS } from './widths.ts';

async function feed(text, { configured = true } = {}) {
  const terminal = new headless.Terminal(XTERM_OPTIONS);
  if (configured) configureXterm(terminal);
  const replies = [];
  terminal.onData((reply) => replies.push(reply));
  await new Promise((resolve) => terminal.write(text, resolve));
  return { buffer: terminal.buffer.active, replies };
}

test('the width table is that of the installed engine', async () => {
  const wasm = readFileSync(createRequire(import.meta.url).resolve('ghostty-webgpu/ghostty-vt.wasm'));
  const engineWidth = (await WebAssembly.instantiate(wasm)).instance.exports.ghostty_unicode_codepoint_width;
  const differing = [];
  for (let codePoint = 0; codePoint < 0x110000; codePoint++) {
    if (ENGINE_WIDTHS.wcwidth(codePoint) !== engineWidth(codePoint)) differing.push(codePoint);
  }
  expect(differing).toEqual([]);
});

test.each([
  ['世界', 4, '世'],
  ['🫠', 2, '🫠'],
  ['e\u0301', 1, 'e\u0301'],
  ['e\x1b[1m\u0301', 1, 'e\u0301'],
  ['👩\u200d💻', 4, '👩\u200d'],
])('%j takes %i cells', async (text, cells, firstCell) => {
  const { buffer } = await feed(text);
  expect(buffer.cursorX).toBe(cells);
  expect(buffer.getLine(0).getCell(0).getChars()).toBe(firstCell);
});

test.each(['[c', '[>c', '[5n', '[6n', '[?6n', '[4$p', '[?2026$p', '[?u', '[>q', 'P$qm\x1b\\'])(
  'ESC %j gets no reply',
  async (query) => {
    expect((await feed(`\x1b${query}`, { configured: false })).replies).toHaveLength(1);
    expect((await feed(`\x1b${query}`)).replies).toEqual([]);
  },
);
