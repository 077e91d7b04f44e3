import { printable } from '../../protocol/text.ts';

const LONGEST = 60;

/** The first sentence of a prompt, cut at a word if that is long. Empty if it has no words. */
export function titleFrom(prompt: string): string {
  const line = prompt.split('\n').find((text) => /[\p{L}\p{N}]/u.test(text)) ?? '';
  const plain = printable(line)
    .replace(/^[\s#>*-]+/, '')
    .replace(/\s+/g, ' ');
  const sentence = plain.replace(/(?<!\.\p{L})[.!](?: .*)?$/u, '').trim();
  const characters = [...sentence];
  return characters.length > LONGEST ? `${characters.slice(0, LONGEST).join('').replace(/ \S*$/, '')}…` : sentence;
}
