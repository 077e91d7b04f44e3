/** Call in raw mode. Makes the user's console pass escape sequences both ways, and gives a function that undoes that. */
export const actAsTerminal: () => () => void =
  process.platform === 'win32' ? (await import('./windows/console.ts')).actAsTerminal : () => () => {};
