// Orders Vitest's files and sets up their recording. No flag can add to a project's own setup files.
import { fileURLToPath } from "node:url";
import inGivenOrder from "./order.cjs";
import "./record.cjs"; // in case a script replaced NODE_OPTIONS

const SETUP = fileURLToPath(new URL("vitest_setup.mjs", import.meta.url));
const recorder = process[Symbol.for("localdost.recorder")]?.();

function record(project) {
  const { config } = project;
  if (config.browser?.enabled) return recorder.gap("Vitest ran tests in a browser.");
  if (!/^(?:forks|threads|vmForks|vmThreads)$/.test(config.pool)) {
    return recorder.gap("Vitest ran tests in a pool of the project's own.");
  }
  config.setupFiles = [SETUP, ...config.setupFiles];
  const served = (project.vite ?? project.server).config;
  served.server.fs.allow.push(SETUP);
  served.configFileDependencies.forEach(recorder.read);
  if (config.globalSetup?.length) recorder.start();
}

export default class {
  onInit(vitest) {
    const { sequence } = vitest.config;
    sequence.sequencer = class extends sequence.sequencer {
      async sort(files) {
        return inGivenOrder(await super.sort(files), (file) => file.moduleId ?? file[1]);
      }
    };
    try {
      if (recorder) vitest.projects.forEach(record);
    } catch {
      recorder.gap("This version of Vitest could not be followed.");
    }
  }
}
