import type { Entry, Message } from '../../protocol/conversation.ts';

/** A fence that the text cannot close. */
function fenced(text: string, language = ''): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

const quoted = (text: string) => text.trim().replace(/^/gm, '> ');

function blocksOf(message: Message): string[] {
  switch (message.kind) {
    case 'call':
      return [`**${message.tool}**`, fenced(message.text), ...(message.diff ? [fenced(message.diff, 'diff')] : [])];
    case 'result':
      return [...(message.failed ? ['It failed.'] : []), ...(message.text.trim() ? [fenced(message.text)] : [])];
    case 'thinking':
      return [quoted(message.text)];
    case 'notice':
      return [quoted(`*${message.text}*`)];
    case 'error':
      return [quoted(`Error: ${message.text}`)];
    default:
      return [message.text.trim()];
  }
}

/** Gives a function that turns each next piece of a conversation into Markdown. */
export function markdownWriter(): (entries: Entry[]) => string {
  let speaker = '';
  const withHeading = (message: Message) => {
    const now = message.kind === 'notice' ? speaker : message.kind === 'user' ? 'User' : 'Assistant';
    const heading = now === speaker ? [] : [`## ${now}`];
    speaker = now;
    return [...heading, ...blocksOf(message)];
  };
  return (entries) =>
    entries.flatMap(({ messages }) => messages.flatMap(withHeading)).reduce((text, block) => `${text}\n${block}\n`, '');
}
