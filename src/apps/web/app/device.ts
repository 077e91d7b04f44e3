import type { ColorScheme } from '../../../protocol/colors.ts';
import type { Config } from '../../../protocol/config.ts';
import { Store } from './store.ts';

export interface Device {
  scheme: ColorScheme;
  fontSize: number;
  phone: boolean;
  /** The tab is showing. */
  visible: boolean;
  /** The tab is showing, in the window that has the keyboard. */
  focused: boolean;
  /** Terminals keep their text where a screen reader can read it. That slows them, and cannot be detected. */
  screenReader: boolean;
}

const SCREEN_READER_KEY = 'paddock.screen-reader';

const light = matchMedia('(prefers-color-scheme: light)');
const phone = matchMedia('(max-width: 640px), (pointer: coarse) and (max-height: 500px)');
let appearance: Omit<Config['appearance'], 'navigation'> = { theme: 'system', font_size: 13 };

const read = (): Device => ({
  scheme: appearance.theme === 'system' ? (light.matches ? 'light' : 'dark') : appearance.theme,
  fontSize: appearance.font_size,
  phone: phone.matches,
  visible: !document.hidden,
  focused: !document.hidden && document.hasFocus(),
  screenReader: localStorage.getItem(SCREEN_READER_KEY) === 'true',
});

export const device = new Store(read());
export const ON_SERVERS_MACHINE = ['localhost', '127.0.0.1', '[::1]'].includes(location.hostname);
/** Only `paddock serve` gives HTTPS. */
export const IS_PAIRED = location.protocol === 'https:';
export const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);

const refresh = () => device.update(read());
light.addEventListener('change', refresh);
phone.addEventListener('change', refresh);
document.addEventListener('visibilitychange', refresh);
window.addEventListener('focus', refresh);
window.addEventListener('blur', refresh);

export function followAppearance(settings: Config | undefined): void {
  if (!settings || settings.appearance === appearance) return;
  appearance = settings.appearance;
  document.documentElement.dataset.theme = appearance.theme;
  refresh();
}

export function toggleScreenReader(): void {
  localStorage.setItem(SCREEN_READER_KEY, String(!device.getSnapshot().screenReader));
  refresh();
}
