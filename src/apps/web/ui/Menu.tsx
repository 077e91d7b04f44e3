import type { LucideIcon } from 'lucide-react';
import type { MouseEvent } from 'react';
import { deferred } from '../app/deferred.tsx';
import { Store, useSource } from '../app/store.ts';
import { IconButton } from './IconButton.tsx';

export interface MenuItem {
  title: string;
  icon: LucideIcon;
  shortcut?: string;
  run(): void;
}

export interface MenuRequest {
  label: string;
  sections: MenuItem[][];
  at: { left: number; top: number; align: 'start' | 'end' };
  /** It gets the focus back. */
  opener: HTMLElement | null;
}

// One menu serves the whole page, so that a hundred tabs and rows that have one cost nothing.
const menus = new Store<{ open: MenuRequest | null }>({ open: null });
const MenuList = deferred(async () => (await import('./MenuList.tsx')).MenuList);
export const preloadMenu = MenuList.preload;

interface Props {
  icon: LucideIcon;
  label: string;
  /** Shows the label beside the icon. */
  worded?: boolean;
  /** A function is called as the menu opens. */
  sections: MenuItem[][] | (() => MenuItem[][]);
}

export function Menu({ icon: Icon, label, worded, sections: given }: Props) {
  const expanded = useSource(menus, ({ open }) => open?.label === label && open.at.align === 'end');
  const toggle = ({ currentTarget: opener }: MouseEvent<HTMLElement>) => {
    const sections = Array.isArray(given) ? given : given();
    const { right, bottom } = opener.getBoundingClientRect();
    menus.update({
      open: expanded ? null : { label, sections, opener, at: { left: right, top: bottom, align: 'end' } },
    });
  };
  const opening = { 'aria-haspopup': 'menu', 'aria-expanded': expanded, onClick: toggle } as const;
  if (!worded) return <IconButton icon={Icon} label={label} {...opening} />;
  return (
    <button type="button" className="button quiet" aria-label={label} {...opening}>
      <Icon />
      {label}
    </button>
  );
}

export function openContextMenu(event: MouseEvent, label: string, sections: MenuItem[][]): void {
  event.preventDefault();
  const opener = document.activeElement as HTMLElement | null;
  menus.update({ open: { label, sections, opener, at: { left: event.clientX, top: event.clientY, align: 'start' } } });
}

export const closeMenu = (): void => menus.update({ open: null });

export function OpenMenu() {
  const open = useSource(menus, ({ open }) => open);
  const close = () => menus.getSnapshot().open === open && menus.update({ open: null });
  return open && <MenuList key={JSON.stringify(open.at)} {...open} onClose={close} />;
}
