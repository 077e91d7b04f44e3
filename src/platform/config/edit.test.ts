import fc from 'fast-check';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { withSetting } from './edit.ts';

const FILES = [
  '',
  '# one\n',
  '\ufeff# one\r\nshell = "sh" # two\r\n\r\n[web] # three\r\nport = 1',
  '# one\n[agents.claude]\nmodel = """\na""" # two\n[[fleet.groups]]\nname = "x"\n',
  'agents.claude.model = "a" # one\nweb = { port = 1 } # two\n',
  '[agents]\nclaude = { model = "a", flags = "b" } # one\n"my cli".model = "c"\ncodex = {}\n',
];
const key = fc.constantFrom(
  ['shell'],
  ['web', 'port'],
  ['agents', 'claude', 'model'],
  ['agents', 'claude', 'flags'],
  ['agents', 'my cli', 'flags'],
  ['agents', 'codex', 'model'],
);
const value = fc.oneof(fc.constant(null), fc.boolean(), fc.nat(), fc.string({ unit: 'binary' }), fc.array(fc.string()));

function leaves(node, path = []) {
  if (typeof node !== 'object' || Array.isArray(node)) return [[path.join('/'), JSON.stringify(node)]];
  return Object.entries(node).flatMap(([name, child]) => leaves(child, [...path, name]));
}
const read = (text) => new Map(leaves(parse(text.replace(/^\ufeff/, ''))));

test('edits change their keys and nothing else, and keep every comment', () => {
  fc.assert(
    fc.property(fc.constantFrom(...FILES), fc.array(fc.tuple(key, value)), (file, edits) => {
      const expected = read(file);
      let text = file;
      for (const [path, setting] of edits) {
        text = withSetting(text, path, setting);
        if (setting === null) expected.delete(path.join('/'));
        else expected.set(path.join('/'), JSON.stringify(setting));
      }
      expect(read(text)).toEqual(expected);
      for (const comment of file.match(/# \w+/g) ?? []) expect(text).toContain(comment);
      if (file.includes('\r\n')) expect(text).not.toMatch(/[^\r]\n/);
    }),
  );
});
