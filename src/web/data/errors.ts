import type { UserProblemFragment } from '../generated/operations.ts';

export type GraphQLErrors = ReadonlyArray<{ message: string; extensions?: { code?: unknown } }>;

/** A request that failed as a whole. */
export class RequestError extends Error {
  readonly code: unknown;

  constructor(errors: GraphQLErrors) {
    super(errors.map((error) => error.message).join(' '));
    this.code = errors[0]?.extensions?.code;
  }
}

/** A mutation that did nothing, for reasons that the user can put right. */
export class Refusal extends Error {
  readonly problems: readonly UserProblemFragment[];
  /** The names of the input fields at fault. */
  readonly fields: readonly string[];

  constructor(problems: readonly UserProblemFragment[]) {
    super(problems.map((problem) => problem.message).join('\n'));
    this.problems = problems;
    this.fields = problems.flatMap((problem) => problem.field ?? []);
  }
}

/** No answer came. A request that changes something may have arrived all the same. */
export class NoAnswer extends RequestError {
  constructor(message = 'The server cannot be reached.') {
    super([{ message, extensions: { code: 'NO_ANSWER' } }]);
  }
}

export function asError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}
