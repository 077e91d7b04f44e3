import type { Adapter } from './adapter.ts';

/**
 * The flags of a launch that still apply when its conversation is continued. So none that chose a conversation, and no
 * prompt, which would be run again. Only the CLI knows which flags take a value, so a prompt is known by `prompts`.
 */
export function lastingFlags({ startsWith }: Adapter, flags: string[], prompts: string[]): string[] {
  const kept: string[] = [];
  // A word before any flag is a prompt or a subcommand.
  let dropsWords = true;
  for (const flag of flags) {
    if (flag === '--') break;
    if (startsWith?.test(flag)) dropsWords = true;
    else if (flag.startsWith('-')) {
      kept.push(flag);
      dropsWords = flag.includes('=');
    } else if (!dropsWords && !prompts.some((prompt) => prompt.trim() === flag.trim())) kept.push(flag);
  }
  return kept;
}
