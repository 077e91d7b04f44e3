// The usual form of an ask-the-user tool: a list of questions, each with options that may be described.

import { field, list, text } from './payload.ts';
import type { Ask } from './signal.ts';

/** Agents differ in what they call this. */
const takesSeveral = (question: unknown) =>
  ['multiSelect', 'multi_select', 'is_multi_select', 'multiple', 'multi'].some((name) => field(question, name));

const labelOf = (option: unknown) => text(option, 'label') ?? String(option);

function inFull(question: unknown): string {
  const heading = [text(question, 'question'), takesSeveral(question) && '(choose any)'].filter(Boolean).join(' ');
  const options = list(question, 'options').map(
    (option) => `- ${[labelOf(option), text(option, 'description')].filter(Boolean).join(': ')}`,
  );
  return [heading, ...options].join('\n');
}

/** Only a single question with a single choice gets options to answer with. Any other has them in its text. */
export function questionOf(input: unknown): Pick<Ask, 'text' | 'options' | 'descriptions'> {
  const questions = list(input, 'questions');
  const [first] = questions;
  if (questions.length !== 1 || takesSeveral(first)) return { text: questions.map(inFull).join('\n\n'), options: [] };
  const options = list(first, 'options');
  const descriptions = options.map((option) => text(option, 'description') ?? '');
  return {
    text: text(first, 'question') ?? '',
    options: options.map(labelOf),
    ...(descriptions.some(Boolean) && { descriptions }),
  };
}
