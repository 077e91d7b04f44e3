export const OLDEST_NODE = '20.19';

export const isSupportedNode = (version: string): boolean =>
  version.localeCompare(OLDEST_NODE, 'en', { numeric: true }) >= 0;
