/** Errors on their way between a page and its worker. */

import type { Failure } from "./protocol";

type QuotaErrorClass = new (message: string, options: object) => DOMException;

/** WebAssembly runtimes also throw bare numbers and strings. */
export const messageOf = (error: unknown): string => (error as Error | undefined)?.message ?? String(error);

export function toFailure(error: unknown): Failure {
  return { name: error instanceof DOMException ? error.name : "UnknownError", message: messageOf(error) };
}

export function toError({ name, message, requested, quota }: Failure): Error {
  if (name === "TypeError") return new TypeError(message);
  if (name === "RangeError") return new RangeError(message);
  if (quota === undefined) return new DOMException(message, name);
  const { QuotaExceededError } = globalThis as { QuotaExceededError?: QuotaErrorClass };
  return QuotaExceededError
    ? new QuotaExceededError(message, { requested, quota })
    : Object.assign(new DOMException(message, name), { requested, quota });
}

export function networkError(url: string, cause: unknown): DOMException {
  return new DOMException(`Could not load ${url}: ${messageOf(cause)}`, "NetworkError");
}
