/** Work that many calls wait for and that is done once. */

import { untilAborted } from "../page/tasks";

/** Starts with its first waiter and is told to stop when its last one leaves. A failure is tried again. */
export function sharedJob<T>(
  start: (signal: AbortSignal) => Promise<T>,
): (signal?: AbortSignal) => Promise<T> {
  let job: { result: Promise<T>; control: AbortController; waiters: number } | undefined;
  return async (signal) => {
    if (!job?.waiters) {
      const control = new AbortController();
      const attempt = () => start(control.signal);
      // An earlier attempt may have succeeded, even after it was told to stop.
      job = { result: job?.result.catch(attempt) ?? attempt(), control, waiters: 0 };
    }
    const joined = job;
    joined.waiters++;
    try {
      return await (signal ? untilAborted(signal, joined.result) : joined.result);
    } finally {
      if (--joined.waiters === 0) joined.control.abort();
    }
  };
}

/** Runs tasks in order of arrival, at most `width` at a time. */
export function queue(width: number): <T>(task: () => Promise<T>) => Promise<T> {
  const waiting: (() => void)[] = [];
  let running = 0;
  return async (task) => {
    if (running < width) running++;
    else await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      return await task();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else running--;
    }
  };
}
