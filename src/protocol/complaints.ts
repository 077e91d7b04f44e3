import type * as z from 'zod';

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a table',
  record: 'a table',
};
const UNITS: Record<string, string> = { string: 'character', array: 'item' };

function bound(relation: string, limit: number | bigint, origin: string): string {
  const unit = UNITS[origin];
  return unit ? `must have ${relation} ${limit} ${unit}${limit === 1 ? '' : 's'}` : `must be ${relation} ${limit}`;
}

/** What is wrong with a value, in words that follow its name, as in "must be at most 32". */
export function complaintOf(issue: z.core.$ZodIssue | z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${KINDS[issue.expected] ?? issue.expected}`;
    case 'too_small':
      if (issue.minimum === 1 && issue.origin in UNITS) return 'must not be empty';
      return bound(issue.inclusive === false ? 'more than' : 'at least', issue.minimum, issue.origin);
    case 'too_big':
      return bound(issue.inclusive === false ? 'less than' : 'at most', issue.maximum, issue.origin);
    case 'invalid_value':
      return `must be ${new Intl.ListFormat('en', { type: 'disjunction' }).format(issue.values.map((value) => JSON.stringify(value)))}`;
    case 'invalid_format':
      return issue.format === 'url' ? 'must be a web address' : 'has a character or a form that is not allowed';
    default:
      return 'is not valid';
  }
}

/** For a field of a request. A schema's own message is a whole sentence already, and the library's never is. */
export function sentenceOf(issue: z.core.$ZodIssue): string {
  if (issue.message.endsWith('.')) return issue.message;
  const field = issue.path.findLast((key) => typeof key === 'string') ?? 'request';
  return `The ${field.replace(/(?<=[a-z])[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)} ${complaintOf(issue)}.`;
}
