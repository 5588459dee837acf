import { TaskError } from '../../src/queue/dispatcher.ts';
import processJob from '../../src/queue/processor.ts';
import { runPhases } from '../../src/queue/run-phases.ts';
import { parseLocalOptions } from '../../src/run/local.ts';

/** Runs each phase's tasks in this process, last task first, in place of BullMQ. */
const inlineExecutor = {
  async runPhase(work, phase, taskCount) {
    for (let index = taskCount - 1; index >= 0; index--) {
      const data = { workDir: work.path, planId: work.planId, phase, index };
      await processJob({ data, updateProgress() {} }).catch(({ message }) =>
        Promise.reject(new TaskError(index, message)),
      );
    }
  },
};

/** `cleanFilesOnQueue` without Redis. */
export const cleanOnInlineQueue = (files, outdir, { shardBytes = 100_000, ...options } = {}) =>
  runPhases(inlineExecutor, files, outdir, parseLocalOptions(options), shardBytes);
