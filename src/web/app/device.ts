import type { ColorScheme } from '../../protocol/colors.ts';
import { Store } from './store.ts';

export interface Device {
  scheme: ColorScheme;
  phone: boolean;
  /** The tab is showing. */
  visible: boolean;
  /** The tab is showing, in the window that has the keyboard. */
  focused: boolean;
}

const light = matchMedia('(prefers-color-scheme: light)');
const phone = matchMedia('(max-width: 640px), (pointer: coarse) and (max-height: 500px)');

const read = (): Device => ({
  scheme: light.matches ? 'light' : 'dark',
  phone: phone.matches,
  visible: !document.hidden,
  focused: !document.hidden && document.hasFocus(),
});

export const device = new Store(read());
export const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);

const refresh = () => device.update(read());
light.addEventListener('change', refresh);
phone.addEventListener('change', refresh);
document.addEventListener('visibilitychange', refresh);
window.addEventListener('focus', refresh);
window.addEventListener('blur', refresh);
