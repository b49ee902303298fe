/**
 * Stops build-time code that does not end. Instrumented code reports each loop iteration and each call, so this needs
 * no thread or timer, and works in a browser worker.
 */
import { CompileError } from "../../diagnostics/diagnostic.ts";
import type { SourceLocation } from "../../diagnostics/source-location.ts";
import { MAX_BUILD_TIME_SECONDS, MAX_BUILD_TIME_STEPS } from "../limits.ts";
import { createEndlessCodeDiagnostic } from "./diagnostics.ts";

/** A loop or a function in the author's code. */
export interface StepCounter {
  readonly construct: "loop" | "function";
  readonly source: SourceLocation;
  /** The iterations since the loop was last entered, or the calls of the function. */
  stepCount: number;
}

const STEPS_PER_CHECK = 256;
const STEP_LIMIT_TEXT = `${MAX_BUILD_TIME_STEPS.toLocaleString("en")} iterations and calls`;

interface Run {
  stepCount: number;
  startTime?: number;
  isPastHalf?: boolean;
}

export class Watchdog {
  private readonly counters: StepCounter[] = [];
  private run: Run | undefined;
  /** Once it is set, counted code throws it at once, so that further calls do not each wait for the limit. */
  private error: CompileError | undefined;

  createCounter(construct: StepCounter["construct"], source: SourceLocation): StepCounter {
    const counter = { construct, source, stepCount: 0 };
    this.counters.push(counter);
    return counter;
  }

  /** Loaded code that runs outside `action`, such as a game in Node, has no limit. */
  runWithLimits<T>(action: () => T): T {
    if (this.run) return action();
    const previousError = this.error;
    this.run = { stepCount: 0 };
    try {
      const result = action();
      // The code may have caught the error.
      if (this.error !== previousError) throw this.error;
      return result;
    } finally {
      this.run = undefined;
    }
  }

  countStep(counter: StepCounter): void {
    const { run } = this;
    if (!run) return;
    counter.stepCount++;
    if (++run.stepCount % STEPS_PER_CHECK === 0 || this.error) this.checkLimits(run);
  }

  private checkLimits(run: Run): void {
    if (this.error) throw this.error;
    const time = performance.now();
    run.startTime ??= time;
    const stepFraction = run.stepCount / MAX_BUILD_TIME_STEPS;
    const fraction = Math.max(stepFraction, (time - run.startTime) / (1000 * MAX_BUILD_TIME_SECONDS));
    if (fraction > 0.5 && !run.isPastHalf) {
      // A long loop that has ended by now must not be reported.
      for (const counter of this.counters) counter.stepCount = 0;
      run.isPastHalf = true;
    } else if (fraction > 1) {
      const { construct, source } = this.findEndlessConstruct();
      const limit = stepFraction > 1 ? STEP_LIMIT_TEXT : `${MAX_BUILD_TIME_SECONDS} seconds`;
      this.error = new CompileError([{ ...createEndlessCodeDiagnostic(construct, limit), source }]);
      throw this.error;
    }
  }

  /** Returns the loop with the most iterations or, if no loop has run, the function with the most calls. */
  private findEndlessConstruct(): StepCounter {
    const counters = this.counters.filter(({ stepCount }) => stepCount > 0).sort((a, b) => b.stepCount - a.stepCount);
    return counters.find(({ construct }) => construct === "loop") ?? counters[0];
  }
}
