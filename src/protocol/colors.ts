export type ColorScheme = 'dark' | 'light';

export interface TerminalColors {
  foreground: string;
  background: string;
  cursor: string;
  /** Black, red, green, yellow, blue, magenta, cyan and white, then their bright forms. */
  ansi: string[];
}

/** The browser draws with these, and the server gives them to a program that asks, so the two agree. */
export const TERMINAL_COLORS: Record<ColorScheme, TerminalColors> = {
  dark: {
    foreground: '#d9dbe0',
    background: '#0c0d0f',
    cursor: '#d9dbe0',
    ansi: [
      '#24262b',
      '#f0717a',
      '#7fce8a',
      '#e5c07b',
      '#6fa9f5',
      '#c792ea',
      '#62c6d1',
      '#c4c7ce',
      '#757a85',
      '#ff8f96',
      '#9be3a5',
      '#f2d499',
      '#93c0ff',
      '#dcb0f7',
      '#88dde6',
      '#f5f6f8',
    ],
  },
  light: {
    foreground: '#22252b',
    background: '#fcfcfb',
    cursor: '#22252b',
    ansi: [
      '#22252b',
      '#c22a35',
      '#1c7a35',
      '#8a6100',
      '#1c5fc4',
      '#8a3fc0',
      '#0f7480',
      '#6f747e',
      '#5c616b',
      '#d93a45',
      '#238a3f',
      '#9c7000',
      '#2a70db',
      '#9d52d4',
      '#138592',
      '#8d929c',
    ],
  },
};
