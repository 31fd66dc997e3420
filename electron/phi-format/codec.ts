import { isObject, type JsonObject } from "../files/json-value.ts";

/** One type of phi-core's JSON. */
export type Codec<T> = {
  /** Checks a parsed value and fills in its defaults, in place. Throws Malformed. */
  read: (value: unknown, onDrop?: OnDrop) => T;
  /** For a value that was read: a copy that `JSON.stringify` writes as phi-core would. */
  write: (value: unknown, order?: FieldOrder) => unknown;
};

/** Hears of each field with a value that will not be written. */
export type OnDrop = (key: string) => void;

/** What phi-core passes through a JSON value on its way out gets its fields in the order of their names. */
export type FieldOrder = "as declared" | "by name";

export type Infer<C> = C extends Codec<infer T> ? T : never;

type Fields = Record<string, Codec<unknown>>;
type Flat<T> = { [K in keyof T]: T[K] };
type Struct<F extends Fields> = Flat<
  { [K in keyof F as undefined extends Infer<F[K]> ? never : K]: Infer<F[K]> } & {
    [K in keyof F as undefined extends Infer<F[K]> ? K : never]?: Infer<F[K]>;
  }
>;
type Tagged<Tag extends string, V extends Record<string, Fields>> = {
  [Name in keyof V]: Flat<Record<Tag, Name> & Struct<V[Name]>>;
}[keyof V];
type Wrapped<V extends Record<string, Fields>> = {
  [Name in keyof V]: Record<Name, Struct<V[Name]>>;
}[keyof V];

/** A value that phi-core would refuse to load. */
export class Malformed extends Error {
  readonly #complaint: string;
  #path = "";

  constructor(expected: string, found: unknown) {
    const complaint = found === undefined ? "is missing" : `is not ${expected}`;
    super(`it ${complaint}`);
    this.#complaint = complaint;
  }

  within(key: string | number): this {
    this.#path = this.#path ? `${key}.${this.#path}` : String(key);
    this.message = `${this.#path} ${this.#complaint}`;
    return this;
  }
}

export function refuse(expected: string, found: unknown): never {
  throw new Malformed(expected, found);
}

export function oneOf<const T extends string>(...names: T[]): Codec<T> {
  return {
    read: (value) =>
      names.includes(value as T) ? (value as T) : refuse(`one of ${names.join(", ")}`, value),
    write: (value) => value,
  };
}

/** Always written, as null when it has no value. */
export function nullable<T>(codec: Codec<T>): Codec<T | null> {
  return {
    read: (value, onDrop) => (value === undefined || value === null ? null : codec.read(value, onDrop)),
    write: (value, order) => (value === null ? null : codec.write(value, order)),
  };
}

/** Left out when it has no value. */
export function optional<T>(codec: Codec<T>): Codec<T | undefined> {
  return {
    read: (value, onDrop) => (value === undefined || value === null ? undefined : codec.read(value, onDrop)),
    write: (value, order) => (value === undefined ? undefined : codec.write(value, order)),
  };
}

/** Left out when it is malformed, too. */
export function droppable<T>(codec: Codec<T>): Codec<T | undefined> {
  const { read, write } = optional(codec);
  return {
    read(value, onDrop) {
      try {
        return read(value, onDrop);
      } catch (error) {
        if (error instanceof Malformed) return undefined;
        throw error;
      }
    },
    write,
  };
}

export function withDefault<T>(codec: Codec<T>, fallback: T): Codec<T> {
  return {
    read: (value, onDrop) => codec.read(value ?? structuredClone(fallback), onDrop),
    write: codec.write,
  };
}

export function list<T>(codec: Codec<T>): Codec<T[]> {
  return {
    read(value, onDrop) {
      if (!Array.isArray(value)) return refuse("a list", value);
      let index = 0;
      try {
        for (; index < value.length; index++) value[index] = codec.read(value[index], onDrop);
      } catch (error) {
        throw error instanceof Malformed ? error.within(index) : error;
      }
      return value;
    },
    write: (value, order) => (value as T[]).map((element) => codec.write(element, order)),
  };
}

/** Unknown fields are not written. */
export function struct<F extends Fields>(fields: F): Codec<Struct<F>> {
  const members = Object.entries(fields).map(([key, codec]) => ({ key, ...codec }));
  const known = new Set(Object.keys(fields));
  const byName = members.toSorted((a, b) => (a.key < b.key ? -1 : 1));
  return {
    read(value, onDrop) {
      if (!isObject(value)) return refuse("an object", value);
      if (onDrop) for (const key in value) if (!known.has(key) && value[key] !== null) onDrop(key);
      let key = "";
      try {
        for (const member of members) {
          key = member.key;
          const found = value[key];
          const read = member.read(found, onDrop);
          if (read === found) continue;
          value[key] = read;
          if (read === undefined && found !== null) onDrop?.(key);
        }
      } catch (error) {
        throw error instanceof Malformed ? error.within(key) : error;
      }
      return value as Struct<F>;
    },
    write(value, order) {
      const copy: JsonObject = {};
      for (const { key, write } of order === "by name" ? byName : members) {
        const written = write((value as JsonObject)[key], order);
        if (written !== undefined) copy[key] = written;
      }
      return copy;
    },
  };
}

/** A union whose variant is named by one of its fields: `{"type": "text", …}`. */
export function tagged<Tag extends string, V extends Record<string, Fields>>(
  tag: Tag,
  variants: V,
): Codec<Tagged<Tag, V>> {
  const codecs = structsByName(variants, { [tag]: oneOf(...Object.keys(variants)) });
  const codecOf = (value: unknown): Codec<object> => {
    if (!isObject(value)) return refuse("an object", value);
    const codec = codecs.get(value[tag]);
    if (!codec) throw new Malformed(`one of ${Object.keys(variants).join(", ")}`, value[tag]).within(tag);
    return codec;
  };
  return {
    read: (value, onDrop) => codecOf(value).read(value, onDrop) as Tagged<Tag, V>,
    write: (value, order) => codecOf(value).write(value, order),
  };
}

/** A union whose variant is named by its only key: `{"Text": {…}}`. */
export function wrapped<V extends Record<string, Fields>>(variants: V): Codec<Wrapped<V>> {
  const codecs = structsByName(variants);
  const convert = (value: unknown, step: (codec: Codec<object>, inner: unknown) => unknown): unknown => {
    for (const [name, inner] of isObject(value) ? Object.entries(value) : []) {
      const codec = codecs.get(name);
      if (codec) return { [name]: step(codec, inner) };
    }
    return refuse(`one of ${Object.keys(variants).join(", ")}`, value);
  };
  return {
    read: (value, onDrop) => convert(value, (codec, inner) => codec.read(inner, onDrop)) as Wrapped<V>,
    write: (value, order) => convert(value, (codec, inner) => codec.write(inner, order)),
  };
}

function structsByName(variants: Record<string, Fields>, first: Fields = {}): Map<unknown, Codec<object>> {
  return new Map(Object.entries(variants).map(([name, fields]) => [name, struct({ ...first, ...fields })]));
}
