import { useMemo, useState } from 'react';
import { httpMethods } from '../../client/http-methods.ts';
import { mutate } from '../data/requests.ts';
import { useViewer } from '../data/viewer.ts';
import {
  type HeaderInput,
  type HttpMethod,
  type InvocationFragment,
  InvokeFunctionDocument,
} from '../generated/operations.ts';
import { Form, FormError, type FormValues, Select, Submit, TextArea, TextField } from '../ui/form.tsx';
import { formatDuration } from '../ui/format.ts';
import { Card, Scrollable } from '../ui/layout.tsx';
import { Badge, HttpStatus } from '../ui/status.tsx';
import type { FunctionSelector } from './function-props.ts';

export function InvokePanel({ selector }: { selector: FunctionSelector }) {
  const { mayInvoke } = useViewer();
  const [method, setMethod] = useState<HttpMethod>('GET');
  const [answer, setAnswer] = useState<InvocationFragment | null>();

  async function invoke({ text }: FormValues): Promise<void> {
    setAnswer(undefined);
    const call = {
      method,
      path: text('path') || '/',
      body: text('body') || undefined,
      headers: parseHeaders(text('headers')),
    };
    const { invokeFunction } = await mutate(InvokeFunctionDocument, { ...selector, ...call });
    setAnswer(invokeFunction.invocation);
  }

  if (!mayInvoke)
    return (
      <Card title="Invoke">
        <p className="padded muted">Your token can read, but not call functions.</p>
      </Card>
    );
  return (
    <Card title="Invoke">
      <Form className="form padded" onSubmit={invoke}>
        <div className="request-line">
          <Select
            label="Method"
            name="method"
            value={method}
            onChange={(event) => setMethod(event.target.value as HttpMethod)}
          >
            {httpMethods.map((one) => (
              <option key={one}>{one}</option>
            ))}
          </Select>
          <TextField label="Path" name="path" className="mono" placeholder="/?name=Ada" />
        </div>
        <TextArea label="Headers" name="headers" rows={2} placeholder="X-Example: value" />
        {method !== 'GET' && method !== 'HEAD' && (
          <TextArea label="Body" name="body" rows={4} placeholder='{ "name": "Ada" }' />
        )}
        <FormError />
        <Submit icon="play">Invoke</Submit>
      </Form>
      <div aria-live="polite">{answer && <Answer answer={answer} />}</div>
    </Card>
  );
}

function Answer({ answer }: { answer: InvocationFragment }) {
  return (
    <div className="answer">
      <div className="row">
        <HttpStatus status={answer.status} />
        <span className="muted">{formatDuration(answer.latencyMs)}</span>
        {answer.coldStart && <Badge>Cold start</Badge>}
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

function parseHeaders(text: string): HeaderInput[] {
  return text
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => {
      const colon = line.indexOf(':');
      if (colon < 1) throw new Error(`Write each header as "Name: value", not "${line}".`);
      return { name: line.slice(0, colon).trim(), value: line.slice(colon + 1).trim() };
    });
}
