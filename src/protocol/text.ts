/** Untrusted text made safe to print on one line of a terminal: no escape, and no change of direction. */
export const printable = (text: string): string => text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, ' ');
