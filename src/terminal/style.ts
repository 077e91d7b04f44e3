export const PLAIN = '\x1b[0m';

/** The SGR parameter of each flag of a style, from byte 56 on. */
const FLAG_CODES = [1, 3, 2, 5, 7, 8, 9, 53];

export function paletteColor(base: 30 | 40 | 50, index: number): string {
  if (base === 50 || index > 15) return `;${base + 8};5;${index}`;
  return `;${index < 8 ? base + index : base + 52 + index}`;
}

export const rgbColor = (base: 30 | 40 | 50, rgb: number): string =>
  `;${base + 8};2;${rgb & 0xff};${(rgb >> 8) & 0xff};${(rgb >> 16) & 0xff}`;

function color(memory: Buffer, address: number, base: 30 | 40 | 50): string {
  const tag = memory[address];
  if (tag === 0) return '';
  const value = memory.readUInt32LE(address + 8);
  return tag === 1 ? paletteColor(base, value & 0xff) : rgbColor(base, value);
}

/** The sequence that sets the engine's style at `address`, whatever the style before it. */
export function styleSequence(memory: Buffer, address: number): string {
  let codes = color(memory, address + 8, 30) + color(memory, address + 24, 40) + color(memory, address + 40, 50);
  for (let flag = 0; flag < FLAG_CODES.length; flag++) {
    if (memory[address + 56 + flag]) codes += `;${FLAG_CODES[flag]}`;
  }
  const underline = memory[address + 64];
  if (underline) codes += underline === 1 ? ';4' : `;4:${underline}`;
  return `\x1b[0${codes}m`;
}
