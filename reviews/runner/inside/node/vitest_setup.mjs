// Runs before each test file, in Vitest's worker.
import { afterAll, afterEach, beforeAll, beforeEach, expect } from "vitest";

const recorder = process[Symbol.for("localdost.recorder")]?.();
const worker = globalThis.__vitest_worker__;

if (recorder && !worker?.config?.coverage) recorder.gap("This version of Vitest could not be followed.");
else if (recorder) {
  const { isolate, pool, poolOptions } = worker.config;
  const carried = !/^vm/.test(pool) && (isolate === false || poolOptions?.[pool]?.isolate === false);
  recorder.finish();
  recorder.setTest(worker.filepath ?? expect.getState().testPath);
  recorder.start(); // only now, so that Vitest and the DOM load without it
  recorder.expectFlush();
  recorder.capture?.followVitest(globalThis, worker.config, { beforeEach, afterEach });
  if (carried) {
    beforeAll(() => {
      recorder.flush({ carried });
      recorder.expectFlush();
    });
  }
  // Other hooks and clean-ups may follow this one. After them all, Vitest looks up its own coverage settings.
  afterAll(() => {
    const { coverage: value } = worker.config;
    const get = () => {
      Object.defineProperty(worker.config, "coverage", { value, writable: true });
      recorder.flush({ carried });
      return value;
    };
    Object.defineProperty(worker.config, "coverage", { get });
  });
  // No hook runs in a file that fails to load, or whose tests are all skipped.
  worker.onCleanup?.(() => recorder.finish());
}
