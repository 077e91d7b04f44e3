import { setFlagsFromString } from 'node:v8';

/** Keys come too seldom for V8 to find the code that echoes them hot, so have it compile whatever runs from now on. */
export function compileEagerly(): void {
  setFlagsFromString('--always-sparkplug');
}
