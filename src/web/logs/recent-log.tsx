import type { FunctionSelector } from '../function/function-props.ts';
import { Card } from '../ui/layout.tsx';
import { LogView } from './log-view.tsx';

/** The small log beside a function's code. */
export function Logs({ selector }: { selector: FunctionSelector }) {
  return (
    <Card title="Logs">
      <LogView query={selector} empty="Nothing yet. Invoke the function, and what it prints appears here." />
    </Card>
  );
}
