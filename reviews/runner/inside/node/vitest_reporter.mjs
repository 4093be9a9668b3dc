// Orders Vitest's files, tells of failures as they happen, and sets up recording.
// No flag can add to a project's own setup files.
import { fileURLToPath } from "node:url";
import tellFailure from "./news.cjs";
import inGivenOrder from "./order.cjs";
import "./record.cjs"; // in case a script replaced NODE_OPTIONS

const SETUP = fileURLToPath(new URL("vitest_setup.mjs", import.meta.url));
const recorder = process[Symbol.for("localdost.recorder")]?.();

function record(project) {
  const { config } = project;
  if (config.browser?.enabled) return recorder.inBrowser();
  if (!/^(?:forks|threads|vmForks|vmThreads)$/.test(config.pool)) {
    return recorder.gap("Vitest ran tests in a pool of the project's own.");
  }
  // Files that run at once would meet in a shared database in another order each time.
  if (recorder.capture) Object.assign(config, { fileParallelism: false, maxWorkers: 1, minWorkers: 1 });
  config.setupFiles = [SETUP, ...config.setupFiles];
  const served = (project.vite ?? project.server).config;
  served.server.fs.allow.push(SETUP);
  served.configFileDependencies.forEach(recorder.read);
  if (config.globalSetup?.length) recorder.start();
}

function order({ sequence }) {
  if (typeof sequence?.sequencer !== "function" || sequence.shuffle) return;
  sequence.sequencer = class extends sequence.sequencer {
    async sort(files) {
      return inGivenOrder(await super.sort(files), (file) => file.moduleId ?? file[1]);
    }
  };
}

// A file's own task has a `filepath`, and no title.
const namesOf = (task) => (!task || task.filepath ? [] : [...namesOf(task.suite), task.name]);

export default class {
  told = new Set();

  onInit(vitest) {
    this.vitest = vitest;
    order(vitest.config);
    try {
      if (recorder) vitest.projects.forEach(record);
    } catch {
      recorder.gap("This version of Vitest could not be followed.");
    }
  }

  onTaskUpdate(updates) {
    for (const [id, result] of updates) {
      const task = this.vitest.state?.idMap?.get(id);
      const error = result?.state === "fail" && result.errors?.[0];
      if (!task || !error || this.told.has(id)) continue;
      this.told.add(id);
      tellFailure((task.file ?? task).filepath, namesOf(task).filter(Boolean), `${error.name}: ${error.message}`);
    }
  }
}
