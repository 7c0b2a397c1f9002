/** Small helpers over the page. Text only ever goes in as text. */

export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  return document.getElementById(id) as Found;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

export function formValues(form: HTMLFormElement): Record<string, string> {
  return Object.fromEntries(new FormData(form)) as Record<string, string>;
}

export function count(amount: number, noun: string): string {
  return `${Math.round(amount).toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function megabytes(bytes: number): string {
  return `${Math.ceil(bytes / 1e6)} MB`;
}

export function fillGauge(part: string, share: number): void {
  byId(`gauge-${part}`).style.setProperty("--share", `${share}`);
}

/** A card's status line, progress bar and error message. */
export class Activity {
  readonly #status: HTMLElement;
  readonly #progress: HTMLProgressElement;
  readonly #problem: HTMLElement;

  constructor(card: string) {
    this.#status = byId(`${card}-status`);
    this.#progress = byId(`${card}-progress`);
    this.#problem = byId(`${card}-problem`);
  }

  working(text: string, fraction?: number): void {
    this.resting(text);
    this.#progress.hidden = false;
    if (fraction) this.#progress.value = fraction;
    else this.#progress.removeAttribute("value");
  }

  resting(text: string): void {
    this.#status.textContent = text;
    this.#progress.hidden = true;
    this.#problem.textContent = "";
  }

  failed(error: unknown): void {
    const { name, message } = error as Error;
    this.resting(name === "AbortError" ? "Stopped." : "");
    if (name !== "AbortError") this.#problem.textContent = message;
  }
}
