import { Refusal } from '../data/errors.ts';

export interface FieldLabel {
  readonly name: string;
  readonly label: string;
  /** The input fields that it stands for, where those are not its name. */
  readonly apiNames: readonly string[];
}

interface SortedProblems {
  readonly messagesByField: Map<string, string[]>;
  /** The problems that belong to no field on show. */
  readonly error?: Refusal;
}

/** A quotation, which is the user's own text, or a word such as `memory` or `limits.cpu`. */
const quotationOrWord = /"(?:[^"\\]|\\.)*"|\b[a-z]\w*(?:\.[a-z]\w*)*\b/g;

const apiNouns: Record<string, string> = { 'HTTP trigger': 'route', 'time trigger': 'schedule' };
const quotationOrNoun = /"(?:[^"\\]|\\.)*"|(?:HTTP|time) trigger/g;

/** Gives each problem to the field that caused it, and puts the fields' labels in place of the API's names. */
export function sortProblems({ problems }: Refusal, fields: readonly FieldLabel[]): SortedProblems {
  const byApiName = new Map(
    fields.flatMap((field) => [field.name, ...field.apiNames].map((name) => [name, field] as const)),
  );
  // A name such as `memory` is a plain word too, unless a sentence begins with it.
  const inWords = (message: string): string =>
    message.replace(quotationOrWord, (word, offset) => {
      const label = byApiName.get(word)?.label;
      return label && (offset === 0 || /[A-Z.]/.test(word)) ? `“${label}”` : word;
    });

  const messagesByField = new Map<string, string[]>();
  const rest = problems.flatMap((problem) => {
    // Its message is the function's own output, and more than a field can hold.
    if (problem.code === 'LOAD_FAILED') return problem;
    const message = inWords(problem.message).replace(quotationOrNoun, (noun) => apiNouns[noun] ?? noun);
    const owner = ownerOf(problem, fields);
    if (!owner) return { ...problem, message };
    messagesByField.set(owner.name, [...(messagesByField.get(owner.name) ?? []), message]);
    return [];
  });
  return { messagesByField, error: rest.length > 0 ? new Refusal(rest) : undefined };
}

/** Where several fields make up one input, as a quota's do, the message says which of them is at fault. */
function ownerOf(
  problem: Refusal['problems'][number],
  fields: readonly FieldLabel[],
): FieldLabel | undefined {
  const candidates = problem.field
    ?.map((step) => fields.filter(({ name, apiNames }) => name === step || apiNames.includes(step)))
    .findLast((found) => found.length > 0);
  const words: readonly string[] = problem.message.match(quotationOrWord) ?? [];
  return candidates?.find(({ name }) => words.includes(name)) ?? candidates?.at(-1);
}
