/** The Web IDL rules that a native interface gets from its bindings. */

export type Dictionary = Record<string, unknown>;

const isObject = (value: unknown): value is object => Object(value) === value;

export function toDictionary(value: unknown): Dictionary {
  if (value === undefined || value === null) return {};
  if (!isObject(value)) throw new TypeError("The options must be an object.");
  return value as Dictionary;
}

/** Reads a member once. Only undefined counts as absent. */
export function member<T>(
  dictionary: Dictionary,
  name: string,
  convert: (value: unknown, name: string) => T,
): T | undefined {
  const value = dictionary[name];
  return value === undefined ? undefined : convert(value, name);
}

/** Unlike `String()`, a template refuses a Symbol. */
export const toText = (value: unknown): string => `${value}`;

export function toTextList(value: unknown, name: string): string[] {
  if (!isObject(value) || !(Symbol.iterator in value)) {
    throw new TypeError(`${name} must be a list of strings, such as ["en"].`);
  }
  return Array.from(value as Iterable<unknown>, toText);
}

export function toEnum<const T extends string>(...allowed: T[]): (value: unknown, name: string) => T {
  return (value, name) => {
    const text = toText(value) as T;
    if (allowed.includes(text)) return text;
    throw new TypeError(`${name} must be one of "${allowed.join('", "')}", not "${text}".`);
  };
}

export function toNumber(value: unknown, name: string): number {
  if (Number.isFinite(value)) return value as number;
  throw new TypeError(`${name} must be a finite number.`);
}

export function toCallback<Argument>(value: unknown, name: string): (argument: Argument) => void {
  if (typeof value !== "function") throw new TypeError(`${name} must be a function.`);
  return value as (argument: Argument) => void;
}

export function toSignal(value: unknown, name: string): AbortSignal {
  try {
    // The getter accepts another frame's signal, which `instanceof` would refuse.
    Reflect.get(AbortSignal.prototype, "aborted", value);
  } catch {
    throw new TypeError(`${name} must be an AbortSignal.`);
  }
  return value as AbortSignal;
}

export function requireArguments(args: unknown[], ...names: string[]): void {
  if (args.length < names.length) throw new TypeError(`The ${names[args.length]} argument is required.`);
}

// A removed frame no longer hands out its constructors, so keep this one.
const FrameException = DOMException;

export function requireActiveDocument(): void {
  if (!document.defaultView) throw new FrameException("The document is not active.", "InvalidStateError");
}

/** Gives a class the name, string tag and enumerable members of a platform interface. */
export function defineInterface(name: string, type: { prototype: object }): void {
  for (const holder of [type, type.prototype]) {
    for (const key of Object.getOwnPropertyNames(holder)) {
      const builtIn = holder === type ? ["length", "name", "prototype"] : ["constructor"];
      if (!builtIn.includes(key)) Object.defineProperty(holder, key, { enumerable: true });
    }
  }
  Object.defineProperty(type, "name", { value: name });
  Object.defineProperty(type.prototype, Symbol.toStringTag, { value: name, configurable: true });
}
