// A worker runs many files, and loads the rig once. So a hook that the rig registered would serve the first file alone.

export const atFileEnd = [];
