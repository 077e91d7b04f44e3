/** How a file's text is stored, apart from what it says. */
export interface TextForm {
  mark: '' | '\ufeff';
  lineEnd: '\n' | '\r\n';
}

/** The editor gets plain lines. In a file with mixed line ends, each carriage return stays in the text, and shows. */
export function forEditing(stored: string): { text: string; form: TextForm } {
  const mark = stored.startsWith('\ufeff') ? '\ufeff' : '';
  const body = stored.slice(mark.length);
  const lineEnd = body.includes('\r\n') && !/(?<!\r)\n/.test(body) ? '\r\n' : '\n';
  return { text: body.replaceAll(lineEnd, '\n'), form: { mark, lineEnd } };
}

export const forStoring = (text: string, { mark, lineEnd }: TextForm): string => mark + text.replaceAll('\n', lineEnd);
