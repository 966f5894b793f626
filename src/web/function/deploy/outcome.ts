import { mutate } from '../../data/requests.ts';
import {
  DeployDocument,
  type DeployedFragment,
  type UpdateFunctionInput,
} from '../../generated/operations.ts';

export type Deployed = DeployedFragment | null;

export async function deploy(input: UpdateFunctionInput): Promise<Deployed> {
  return (await mutate(DeployDocument, input)).updateFunction.function;
}

/** For a user who has left. A deploy that was accepted may still wait for its build or its check. */
export function outcomeOf(fn: Deployed): string {
  if (!fn) return 'It was deployed, and has been deleted since.';
  const subject = `Revision ${fn.revision} of ${fn.name}`;
  if (fn.canary?.since) return `${subject} gets ${fn.canary.percent}% of the calls.`;
  if (fn.status !== 'FAILED' && fn.revision === fn.servingRevision) return `${subject} gets the calls now.`;
  return `${subject} is stored, but not serving yet. ${fn.statusMessage ?? ''}`;
}
