/** The first byte of a WebSocket message. An outcome is JSON, whose `status` is `Success` or `Failure`. */
export const STREAM = { input: 0, output: 1, errors: 2, outcome: 3 } as const;
