import { PaddockError } from '../protocol/errors.ts';

/** Short, and easy to say and to type. */
export const PANE_NAMES = `
  acorn alder amber aspen badger barley beech birch blaze bramble breeze brook cedar chalk cider clover cobalt comet
  copper cricket daisy dapple delta dune eddy elm ember fable falcon fern finch flint fox gale ginger glen gorse grove
  hazel heron holly ibis indigo iris ivy jasper juniper kelp kestrel kite lark lichen linden lotus lupin mango maple
  meadow mica mint moss nettle nimbus nutmeg oak olive onyx opal otter pebble pine plum poppy quail quill raven reed
  ridge robin rusty saffron sage slate sorrel spruce stoat swift tansy teal thistle topaz tulip umber vale violet
  walnut willow wren yarrow yew zephyr zinnia`
  .trim()
  .split(/\s+/);

/** How many names are remembered, so that a name in a script or a memory does not soon mean another pane. */
export const RECENT_NAMES = 50;

/** The form in which names are compared. */
export const foldName = (name: string): string => name.normalize('NFC').toLowerCase();

/** `taken` holds folded names. `recent` has the newest last. */
export function pickName(taken: ReadonlySet<string>, recent: readonly string[], random = Math.random): string {
  for (let round = 1; ; round++) {
    const free = PANE_NAMES.map((name) => (round === 1 ? name : `${name}${round}`)).filter((name) => !taken.has(name));
    const unused = free.filter((name) => !recent.includes(name));
    const name = unused[Math.floor(random() * unused.length)] ?? recent.find((name) => free.includes(name));
    if (name) return name;
  }
}

export function assertValidName(name: string): void {
  if (/^[\p{L}\p{N}][\p{L}\p{M}\p{N}_. -]{0,39}$/u.test(name) && name === name.trim()) return;
  throw new PaddockError(
    'invalid',
    'A name has 1 to 40 letters, digits, spaces, dots, dashes or underscores, and starts with a letter or a digit.',
  );
}
