import * as Dropdown from '@radix-ui/react-dropdown-menu';
import { Fragment } from 'react';
import type { MenuItem, MenuRequest } from './Menu.tsx';

export function MenuList({ label, sections, at, opener, onClose }: MenuRequest & { onClose(): void }) {
  const leave = (item?: MenuItem) => {
    onClose();
    // Radix moves the focus as the pointer leaves an item, so an item runs once the menu has gone.
    queueMicrotask(() => {
      opener?.focus();
      item?.run();
    });
  };

  return (
    <Dropdown.Root open modal={false} onOpenChange={onClose}>
      <Dropdown.Trigger asChild>
        <span aria-hidden style={{ position: 'fixed', left: at.left, top: at.top }} />
      </Dropdown.Trigger>
      <Dropdown.Content
        className="menu"
        aria-label={label}
        aria-labelledby={undefined}
        align={at.align}
        sideOffset={4}
        collisionPadding={8}
        loop
        onEscapeKeyDown={() => leave()}
        onCloseAutoFocus={(event) => event.preventDefault()}
        onInteractOutside={(event) =>
          at.align === 'end' && opener?.contains(event.target as Node) && event.preventDefault()
        }
      >
        {sections
          .filter(({ length }) => length > 0)
          .map((items, index) => (
            <Fragment key={items[0]?.title}>
              {index > 0 && <Dropdown.Separator className="menu-separator" />}
              {items.map((item) => (
                <Dropdown.Item key={item.title} className="menu-item" onSelect={() => leave(item)}>
                  <item.icon />
                  {item.title}
                  {item.shortcut && <kbd>{item.shortcut}</kbd>}
                </Dropdown.Item>
              ))}
            </Fragment>
          ))}
      </Dropdown.Content>
    </Dropdown.Root>
  );
}
