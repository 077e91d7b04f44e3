// macOS gives links only to an application, and as an event. An AppleScript applet is the least that can take one.

import { join } from 'node:path/posix';

const REGISTER =
  '/System/Library/Frameworks/CoreServices.framework/Frameworks/LaunchServices.framework/Support/lsregister';

const literal = (text: string) => `"${text.replace(/["\\]/g, '\\$&')}"`;

/** Where the applet goes, and the commands that make it. */
export function linkApplet(command: string[], home: string): { path: string; steps: string[][] } {
  const path = join(home, 'Applications', 'Paddock Links.app');
  const words = [...[...command, '--'].map(literal), 'theLink'].map((word) => `quoted form of ${word}`);
  const script = ['on open location theLink', `do shell script ${words.join(' & " " & ')}`, 'end open location'];
  const set = (key: string, ...value: string[]) => [
    '/usr/bin/plutil',
    '-replace',
    key,
    ...value,
    join(path, 'Contents', 'Info.plist'),
  ];
  return {
    path,
    steps: [
      ['/usr/bin/osacompile', '-o', path, ...script.flatMap((line) => ['-e', line])],
      set('CFBundleIdentifier', '-string', 'dev.paddock.links'),
      set(
        'CFBundleURLTypes',
        '-json',
        JSON.stringify([{ CFBundleURLName: 'Paddock', CFBundleURLSchemes: ['paddock'] }]),
      ),
      set('LSUIElement', '-bool', 'YES'),
      // Changing the list has broken the signature that the applet was made with.
      ['/usr/bin/codesign', '--force', '--sign', '-', path],
      [REGISTER, '-f', path],
    ],
  };
}
