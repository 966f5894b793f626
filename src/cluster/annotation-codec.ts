import * as z from 'zod';
import { parseJson } from '../lib/json.ts';
import type { DraftMeta, StringMap } from './objects.ts';

/** One annotation. Anyone with kubectl can write it, so text that makes no sense is read as no value. */
export interface Field<Value> {
  readonly key: string;
  decode(text: string): Value | undefined;
  encode(value: Value): string;
}

export const text = (key: string): Field<string> => ({ key, decode: String, encode: String });
export const flag = (key: string): Field<true> => ({
  key,
  decode: (stored) => stored === 'true' || undefined,
  encode: String,
});
export const count = (key: string): Field<number> => ({
  key,
  decode: (stored) => Number(stored) || undefined,
  encode: String,
});

/** Milliseconds since the epoch, stored in ISO 8601. */
export function time(key: string): Field<number> {
  const decode = (stored: string): number | undefined => [Date.parse(stored)].find(Number.isFinite);
  return { key, decode, encode: (ms) => new Date(ms).toISOString() };
}

const rfc3339 = z.iso.datetime({ offset: true });

/** For a time that must not be guessed at: `Date.parse` takes `7` for a day in 2001. */
export function exactTime(key: string): Field<number> {
  return {
    ...time(key),
    decode: (stored) => (rfc3339.safeParse(stored).success ? Date.parse(stored) : undefined),
  };
}

export function json<Value>(key: string, shape: z.ZodType<Value>): Field<Value> {
  return { key, decode: (stored) => shape.safeParse(parseJson(stored)).data, encode: JSON.stringify };
}

/** Annotations for a merge patch, in which `null` removes one. */
export type AnnotationPatch = Record<string, string | null>;

type Changes<Values> = { [Name in keyof Values]?: Values[Name] | null };
export type MarkChanges<Codec> = Codec extends AnnotationCodec<infer Values> ? Changes<Values> : never;

/** Reads and writes the annotations of one kind of object, as typed values. */
export class AnnotationCodec<Values> {
  readonly fields: { readonly [Name in keyof Values]: Field<Values[Name]> };

  constructor(fields: AnnotationCodec<Values>['fields']) {
    this.fields = fields;
  }

  read<Name extends keyof Values>(
    { metadata }: { metadata: DraftMeta },
    name: Name,
  ): Values[Name] | undefined {
    const stored = metadata.annotations?.[this.fields[name].key];
    return stored === undefined ? undefined : this.fields[name].decode(stored);
  }

  /** Whether it is there at all, be it with text that makes no sense. */
  has({ metadata }: { metadata: DraftMeta }, name: keyof Values): boolean {
    return metadata.annotations?.[this.fields[name].key] !== undefined;
  }

  /** What is undefined is left out, and so stays as it is. */
  write(values: Partial<Values>): StringMap;
  write(values: Changes<Values>): AnnotationPatch;
  write(values: Changes<Values>): AnnotationPatch {
    const written: AnnotationPatch = {};
    for (const name in values) {
      const [field, value] = [this.fields[name], values[name]];
      if (value !== undefined) written[field.key] = value === null ? null : field.encode(value);
    }
    return written;
  }
}
