import * as Dropdown from '@radix-ui/react-dropdown-menu';
import type { LucideIcon } from 'lucide-react';
import { Fragment, useRef } from 'react';
import { IconButton } from './IconButton.tsx';

export interface MenuItem {
  title: string;
  icon: LucideIcon;
  shortcut?: string;
  run(): void;
}

export function Menu({ icon, label, sections }: { icon: LucideIcon; label: string; sections: MenuItem[][] }) {
  const trigger = useRef<HTMLButtonElement>(null);
  const chosen = useRef<MenuItem>(undefined);

  // An item runs once the menu has gone, or the menu would take the focus back from whatever the item opens.
  const onClosed = (event: Event) => {
    const item = chosen.current;
    chosen.current = undefined;
    if (!item) return;
    event.preventDefault();
    trigger.current?.focus();
    item.run();
  };

  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger asChild>
        <IconButton ref={trigger} icon={icon} label={label} />
      </Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content className="menu" align="end" sideOffset={4} collisionPadding={8} onCloseAutoFocus={onClosed}>
          {sections.map((items, index) => (
            <Fragment key={items[0]?.title}>
              {index > 0 && <Dropdown.Separator className="menu-separator" />}
              {items.map((item) => (
                <Dropdown.Item
                  key={item.title}
                  className="menu-item"
                  onSelect={() => {
                    chosen.current = item;
                  }}
                >
                  <item.icon />
                  {item.title}
                  {item.shortcut && <kbd>{item.shortcut}</kbd>}
                </Dropdown.Item>
              ))}
            </Fragment>
          ))}
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}
