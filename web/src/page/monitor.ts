/** `CreateMonitor` and the rules for its progress events. */
import { defineInterface } from "./idl";

const EVENT = "downloadprogress";
const STEPS = 65536;
const MIN_INTERVAL_MS = 50;

type Handler = ((event: Event) => unknown) | null;

const handlers = new WeakMap<object, Handler>();

// The browser's other built-in AI classes go on handing out its own monitors.
const NativeMonitor = (globalThis as { CreateMonitor?: typeof EventTarget }).CreateMonitor;

function handlerOf(monitor: object): Handler {
  if (!handlers.has(monitor)) throw new TypeError("Illegal invocation");
  return handlers.get(monitor) ?? null;
}

function runHandler(this: object, event: Event): void {
  handlerOf(this)?.call(this, event);
}

export class CreateMonitor extends EventTarget {
  private constructor() {
    super();
    throw new TypeError("Illegal constructor");
  }

  static [Symbol.hasInstance](value: object): boolean {
    return handlers.has(value) || (typeof NativeMonitor === "function" && value instanceof NativeMonitor);
  }

  get ondownloadprogress(): Handler {
    return handlerOf(this);
  }

  set ondownloadprogress(value: unknown) {
    handlerOf(this);
    const handler = typeof value === "function" ? (value as Handler) : null;
    handlers.set(this, handler);
    if (handler) this.addEventListener(EVENT, runHandler);
    else this.removeEventListener(EVENT, runHandler);
  }
}
defineInterface("CreateMonitor", CreateMonitor);

/** Turns byte counts into a monitor's events. The caller gives each report a task of its own. */
export class DownloadProgress {
  readonly monitor: CreateMonitor = Reflect.construct(EventTarget, [], CreateMonitor);
  readonly #signal: AbortSignal;
  #lastFraction = -1;
  #lastTime = 0;

  constructor(signal: AbortSignal) {
    this.#signal = signal;
    handlers.set(this.monitor, null);
  }

  report(loaded: number, total: number): void {
    const fraction = total ? Math.floor((loaded / total) * STEPS) / STEPS : 1;
    const tooSoon = fraction > 0 && fraction < 1 && performance.now() - this.#lastTime <= MIN_INTERVAL_MS;
    if (fraction <= this.#lastFraction || tooSoon || this.#signal.aborted) return;
    this.#lastFraction = fraction;
    this.monitor.dispatchEvent(
      new ProgressEvent(EVENT, { lengthComputable: true, loaded: fraction, total: 1 }),
    );
    this.#lastTime = performance.now();
  }
}
