const MB = 1024 * 1024;

export const LIMITS = {
  panes: 1000,
  cols: 1000,
  rows: 500,
  pasteBytes: 16 * MB,
  messageBytes: MB,
  diffBytes: 16 * MB,
  viewedFiles: 10_000,
  mailBytes: 64 * 1024,
} as const;

/** The largest frame that a client may send: one message with a whole paste attached. */
export const MAX_CLIENT_FRAME = LIMITS.messageBytes + LIMITS.pasteBytes + 5;

export const PASTE_TOO_LARGE = 'That text is over the paste limit of 16 MB. Save it to a file and give the path.';
export const MAIL_TOO_LARGE = 'That message is over the limit of 64 KiB. Save it to a file and send the path.';
export const MESSAGE_TOO_LARGE = 'That request is over the limit of 1 MB for an API message.';
