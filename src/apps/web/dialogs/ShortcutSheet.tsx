import { X } from 'lucide-react';
import { useHostSession } from '../app/context.ts';
import { shortcutLabel } from '../commands/shortcuts.ts';
import { IconButton } from '../ui/IconButton.tsx';

const CARD_KEYS = [
  ['Allow', 'Y'],
  ['Deny', 'N'],
  ['Choose an option', '1 to 9'],
  ['Open the pane', 'O'],
  ['Snooze for 15 minutes', 'S'],
  ['Mark a result as seen', 'E'],
  ['Back to the terminal', 'Esc'],
].map(([title, keys]) => ({ section: 'On a quick-reply card', title, keys }));

export function ShortcutSheet({ close }: { close(): void }) {
  const { commands } = useHostSession().commands.getSnapshot();
  const rows = [
    ...commands.flatMap(({ section, title, key }) => (key ? [{ section, title, keys: shortcutLabel(key) }] : [])),
    ...CARD_KEYS,
  ];
  return (
    <>
      <div className="dialog-heading">
        <h2>Keyboard shortcuts</h2>
        <IconButton icon={X} label="Close" autoFocus onClick={close} />
      </div>
      <p>Every other key goes to the program in the pane.</p>
      <div className="shortcut-columns">
        {[...new Set(rows.map(({ section }) => section))].map((section) => (
          <section key={section}>
            <h3 className="caption">{section}</h3>
            <dl>
              {rows
                .filter((row) => row.section === section)
                .map(({ title, keys }) => (
                  <div key={title}>
                    <dt>{title}</dt>
                    <dd>
                      <kbd>{keys}</kbd>
                    </dd>
                  </div>
                ))}
            </dl>
          </section>
        ))}
      </div>
    </>
  );
}
