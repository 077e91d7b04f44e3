import { freemem, totalmem } from 'node:os';

/** By default it is low once less than a twentieth is available. */
export const memoryIsLow = (lowMb: number | undefined): boolean =>
  freemem() < (lowMb === undefined ? totalmem() / 20 : lowMb * 2 ** 20);
