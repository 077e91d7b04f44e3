import { statSync } from 'node:fs';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/**
 * Spreads the real agents' files, which keep a core busy, among the scenarios, which often wait. Long files start
 * early, so that the run ends on unit tests with no core idle.
 */
export class MixingSequencer extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const largestFirst = files.toSorted((a, b) => statSync(b.moduleId).size - statSync(a.moduleId).size);
    const turnOf = (file: TestSpecification) => {
      const { name } = file.project;
      const ofProject = largestFirst.filter(({ project }) => project.name === name);
      const share = ofProject.indexOf(file) / ofProject.length;
      // An agent's file is small even where its shared scenarios take minutes, so none is left for the end.
      return name === 'unit' ? 1 + share : name === 'agents' ? 0.7 * share : share;
    };
    return files.toSorted((a, b) => turnOf(a) - turnOf(b));
  }
}
