import { Refusal } from '../lib/refusal.ts';
import type { Problem, Remark } from './steps.ts';

interface Found {
  readonly problems: Problem[];
  readonly remarks: Remark[];
  readonly stylesNeeded: Set<string>;
}

/** Where the manifest has an input field, if not under that name. An empty path stands for the place itself. */
export type FieldPaths = Readonly<Record<string, readonly string[]>>;

/** A place in the manifest, at which problems and remarks are noted. */
export class Place {
  readonly path: readonly string[];
  /** Shared with the places below it. */
  readonly found: Found;

  constructor(
    path: readonly string[] = [],
    found: Found = { problems: [], remarks: [], stylesNeeded: new Set() },
  ) {
    this.path = path;
    this.found = found;
  }

  at(...keys: readonly string[]): Place {
    return new Place([...this.path, ...keys], this.found);
  }

  problem(code: Problem['code'], message: string): void {
    this.found.problems.push({ code, path: this.path, message });
  }

  remark(message: string, { drift = false } = {}): void {
    this.found.remarks.push({ path: this.path, message, drift });
  }

  /** Runs a service's check. If that refuses, each reason becomes a problem at its field, and there is no result. */
  async check<T>(check: () => T | Promise<T>, paths: FieldPaths = {}): Promise<T | undefined> {
    try {
      return await check();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      for (const { code, message, field = 'name' } of error.errors)
        this.at(...(paths[field] ?? (field === 'name' ? [] : [field]))).problem(code, message);
      return undefined;
    }
  }
}
