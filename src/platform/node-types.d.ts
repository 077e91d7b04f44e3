// Node takes `onread` for any socket, and its types have it only for those that connect.

import type { OnReadOpts } from 'node:net';

declare module 'net' {
  interface SocketConstructorOpts {
    onread?: OnReadOpts;
  }
}
