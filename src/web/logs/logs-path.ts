import type { FunctionSelector } from '../function/function-props.ts';
import { paths } from '../ui/navigation.tsx';

/** The address of a function's log, or of the lines of one call in it. */
export function logsPath({ namespace, name }: FunctionSelector, request?: string): string {
  return `${paths.function(namespace, name)}/logs${request ? `?${new URLSearchParams({ request })}` : ''}`;
}
