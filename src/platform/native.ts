import type { Native } from './native-interface.ts';

export const { native }: { native: Native } = await (process.platform === 'win32'
  ? import('./windows/native.ts')
  : import('./posix.ts'));
