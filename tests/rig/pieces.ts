import fc from 'fast-check';

/** Places at which to cut a stream, for `cut`. */
export const cuts = fc.array(fc.nat(), { maxLength: 12 });

export function cut(bytes, places) {
  const edges = [0, ...places.map((place) => place % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  return edges.slice(1).map((end, index) => bytes.subarray(edges[index], end));
}
