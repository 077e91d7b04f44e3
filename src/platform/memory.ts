import { freemem, totalmem } from 'node:os';

// On macOS `freemem` leaves out all that the kernel could take back, and so is always low.
const darwin = process.platform === 'darwin' && (await import('./darwin/libproc.ts'));

const availableBytes = () => (darwin ? (totalmem() * darwin.availablePercent()) / 100 : freemem());

/** By default it is low once less than a twentieth is available. */
export const memoryIsLow = (lowMb: number | undefined): boolean =>
  availableBytes() < (lowMb === undefined ? totalmem() / 20 : lowMb * 2 ** 20);
