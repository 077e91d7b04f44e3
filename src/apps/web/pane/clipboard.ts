/** The text on the clipboard or, if it has none, its pictures. The browser may ask the user first. */
export async function readClipboard(): Promise<string | File[]> {
  const items = await navigator.clipboard.read().catch(() => {
    throw new Error('Not pasted: the browser did not let this page read the clipboard.');
  });
  const pictures: File[] = [];
  for (const item of items) {
    const text = item.types.includes('text/plain') && (await (await item.getType('text/plain')).text());
    if (text) return text;
    const type = item.types.find((type) => type.startsWith('image/'));
    if (type) pictures.push(new File([await item.getType(type)], type.replace(/\/(\w+).*/, '.$1'), { type }));
  }
  if (pictures.length === 0) throw new Error('Not pasted: the clipboard has no text and no picture.');
  return pictures;
}
