/** The form in which names are compared. */
export const foldName = (name: string): string => name.trim().normalize('NFC').toLowerCase();

/** Whether a reference is one of these names in any letter case, alone or as `WORKSPACE/NAME`. */
export function isNamed(reference: string, names: string[], workspace: string | undefined): boolean {
  const wanted = foldName(reference);
  return names.some(
    (name) => foldName(name) === wanted || (workspace !== undefined && foldName(`${workspace}/${name}`) === wanted),
  );
}
