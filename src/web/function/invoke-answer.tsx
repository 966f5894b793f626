import { useMemo } from 'react';
import type { InvocationFragment } from '../generated/operations.ts';
import { logsPath } from '../logs/logs-path.ts';
import { formatDuration } from '../ui/format.ts';
import { Scrollable } from '../ui/layout.tsx';
import { Link } from '../ui/navigation.tsx';
import { Badge, HttpStatus } from '../ui/status.tsx';
import type { FunctionSelector } from './function-props.ts';

interface AnswerProps {
  selector: FunctionSelector;
  answer: InvocationFragment;
}

export function LogLink({ selector, answer }: AnswerProps) {
  return (
    <Link className="inline-link" to={logsPath(selector, answer.requestId)}>
      Logs of this call
    </Link>
  );
}

export function Answer({ selector, answer }: AnswerProps) {
  return (
    <div className="answer">
      <div className="row">
        <HttpStatus status={answer.status} />
        <span className="muted">{formatDuration(answer.latencyMs)}</span>
        {answer.coldStart && <Badge>Cold start</Badge>}
        <LogLink selector={selector} answer={answer} />
      </div>
      <Body base64={answer.bodyBase64} />
      <details>
        <summary>Response headers</summary>
        <pre>{answer.headers.map(({ name, value }) => `${name}: ${value}`).join('\n')}</pre>
      </details>
    </div>
  );
}

function Body({ base64 }: { base64: string }) {
  const { size, text } = useMemo(() => decoded(base64), [base64]);
  if (text === undefined)
    return (
      <p>
        The body is {size.toLocaleString('en')} bytes that are not text.{' '}
        <a href={`data:application/octet-stream;base64,${base64}`} download="response">
          Download it
        </a>
      </p>
    );
  return (
    <Scrollable label="Response body" className="console">
      {indentJson(text) || <span className="muted">No body</span>}
    </Scrollable>
  );
}

/** There is no text if the bytes are not UTF-8, or have a zero among them. */
function decoded(base64: string): { size: number; text?: string } {
  const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
  try {
    return {
      size: bytes.length,
      text: bytes.includes(0) ? undefined : new TextDecoder('utf-8', { fatal: true }).decode(bytes),
    };
  } catch {
    return { size: bytes.length };
  }
}

/** Other text stays as it is, and so does JSON that parsing would alter, such as a very large number. */
function indentJson(body: string): string {
  try {
    const value: unknown = JSON.parse(body);
    return JSON.stringify(value) === body.trim() ? JSON.stringify(value, null, 2) : body;
  } catch {
    return body;
  }
}
