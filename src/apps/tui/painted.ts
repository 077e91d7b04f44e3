// Another host is not trusted, and what it paints goes to the user's own terminal.

/** Styles, erasing, moving and showing the cursor, whole frames, and links: all that a row painter sends. */
const PAINTING = /\x1b(?:\[[\d;:]*[mXCGH]|\[\d q|\[\?(?:25|2026)[hl]|[78]|\]8;;\P{Cc}*\x1b\\)/u;

const STRING = /(?:\x1b[\]PX^_]|[\x90\x98\x9d-\x9f])[^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)?/u;
const SEQUENCE = /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]?|\x1b[ -/]*[0-~]?|\p{Cc}/u;

const EVERY_CONTROL = new RegExp(`(${PAINTING.source})|${STRING.source}|${SEQUENCE.source}`, 'gu');

/** A frame without any control but those of painting. Frames come whole, so a sequence that is cut short goes too. */
export const onlyPainting = (frame: Uint8Array): string => new TextDecoder().decode(frame).replace(EVERY_CONTROL, '$1');
