// xterm.js puts about 800 CSS rules inside each terminal, which differ only in the terminal's number. A browser parses
// them again, and rebuilds the page's style, whenever a terminal enters the page, leaves it or is resized. So terminals
// that look alike share one copy, which stays in the page.

import type { Terminal } from '@xterm/xterm';

const OWNER_CLASS = 'xterm-dom-renderer-owner-';
const NUMBERED_NAMES = new RegExp(`(${OWNER_CLASS}|blink_[a-z]+_)\\d+`, 'g');
const ANY_NUMBER = '\0';

interface SharedStyle {
  rules: string;
  sheet: CSSStyleSheet;
  /** The rules apply to terminals that have it. */
  className: string;
  users: number;
}

const styles = new Map<string, SharedStyle>();
let lastId = 0;

function acquire({ textContent }: Element): SharedStyle {
  const rules = textContent.replace(NUMBERED_NAMES, `$1${ANY_NUMBER}`);
  let style = styles.get(rules);
  if (!style) {
    const id = `shared-${++lastId}`;
    style = { rules, sheet: new CSSStyleSheet(), className: OWNER_CLASS + id, users: 0 };
    style.sheet.replaceSync(rules.replaceAll(ANY_NUMBER, id));
    document.adoptedStyleSheets.push(style.sheet);
    styles.set(rules, style);
  }
  style.users++;
  return style;
}

function release(style: SharedStyle): void {
  if (--style.users > 0) return;
  styles.delete(style.rules);
  document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => sheet !== style.sheet);
}

/** Takes an open terminal's style elements out of the page, and follows what xterm.js goes on writing to them. */
export function shareStyles(terminal: Terminal): void {
  const { classList } = terminal.element as HTMLElement;
  const screen = terminal.screenElement as HTMLElement;
  const offPage = document.createDocumentFragment();
  let used: SharedStyle[] = [];

  const use = (next: SharedStyle[]) => {
    for (const style of used) {
      if (!next.includes(style)) classList.remove(style.className);
      release(style);
    }
    for (const { className } of next) classList.toggle(className, true);
    used = next;
  };
  const follow = () => {
    offPage.append(...screen.querySelectorAll(':scope > style'));
    observer.takeRecords();
    use([...offPage.children].map(acquire));
  };
  const observer = new MutationObserver(follow);
  observer.observe(offPage, { childList: true, subtree: true });
  // A terminal that gives up WebGL gets a new DOM renderer, with new style elements.
  observer.observe(screen, { childList: true });

  terminal.loadAddon({
    activate: follow,
    dispose() {
      observer.disconnect();
      use([]);
    },
  });
}
