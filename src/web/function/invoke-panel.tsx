import { useState } from 'react';
import { httpMethods } from '../../client/http-methods.ts';
import { credential } from '../data/credential.ts';
import { NoAnswer, Refusal } from '../data/errors.ts';
import { request } from '../data/requests.ts';
import { Store, useStore } from '../data/store.ts';
import { useViewer } from '../data/viewer.ts';
import { Select, TextArea, TextField } from '../forms/controls.tsx';
import { Form, FormError, Submit } from '../forms/form.tsx';
import { useDraftForm } from '../forms/use-draft-form.ts';
import type { Binding } from '../forms/use-form.ts';
import { type HttpMethod, type InvocationFragment, InvokeFunctionDocument } from '../generated/operations.ts';
import { useTenant } from '../tenant/tenant-scope.tsx';
import { Card } from '../ui/layout.tsx';
import type { FunctionProps } from './function-props.ts';
import { Answer, LogLink } from './invoke-answer.tsx';
import { parseHeaders, withoutCredentials } from './invoke-headers.ts';

const blankCall = { method: 'GET' as HttpMethod, path: '', headers: '', body: '' };

/** By function, the headers as typed. A browser may write its storage to disk, so credentials are kept only here. */
const typedHeaders = new Store<Readonly<Record<string, string>>>({});
credential.subscribe(() => typedHeaders.set({}));

export function InvokePanel({ selector, fn }: FunctionProps) {
  const { mayInvoke } = useViewer();
  const { callable } = useTenant();
  const form = useDraftForm(`invoke/${fn.id}`, blankCall);
  const { method, path, body } = form.values;
  const typed = useStore(typedHeaders)[fn.id];
  const headers: Binding<string> = {
    name: 'headers',
    value: typed ?? form.values.headers,
    onChange(text) {
      typedHeaders.set({ ...typedHeaders.get(), [fn.id]: text });
      form.field('headers').onChange(withoutCredentials(text));
    },
  };
  const hasBody = method !== 'GET' && method !== 'HEAD';
  const [answer, setAnswer] = useState<InvocationFragment | null>();

  async function invoke(): Promise<InvocationFragment | null> {
    setAnswer(undefined);
    const call = {
      method,
      path: path || '/',
      body: (hasBody && body) || undefined,
      headers: parseHeaders(headers.value),
    };
    // Not `mutate`, which would hold the answer back until the whole page had been read again.
    const { invokeFunction } = await request(InvokeFunctionDocument, {
      input: { ...selector, ...call },
    }).catch((error: unknown) =>
      Promise.reject(
        error instanceof NoAnswer
          ? new NoAnswer('No answer came, so the function may or may not have been called.')
          : error,
      ),
    );
    if (invokeFunction.userErrors.length > 0) throw new Refusal(invokeFunction.userErrors);
    return invokeFunction.invocation;
  }

  if (!mayInvoke || !callable)
    return (
      <Card title="Invoke">
        <p className="padded muted">
          {mayInvoke ? 'Its tenant takes no calls now.' : 'Your token can read, but not call functions.'}
        </p>
      </Card>
    );
  return (
    <Card title="Invoke">
      <Form
        title={`Call ${fn.name}`}
        className="form padded"
        form={form}
        onSubmit={invoke}
        onDone={(result) => setAnswer(result)}
        showLate={(late) =>
          late && (
            <>
              {fn.name} answered with {late.status}. <LogLink selector={selector} answer={late} />
            </>
          )
        }
      >
        <div className="request-line">
          <Select label="Method" field={form.field('method')} options={httpMethods} />
          <TextField label="Path" field={form.field('path')} className="mono" placeholder="/?name=Ada" />
        </div>
        <TextArea
          label="Headers"
          field={headers}
          rows={2}
          placeholder="X-Example: value"
          hint={
            /:\s*\S/.test(headers.value) &&
            headers.value.trim() !== form.values.headers.trim() &&
            'Values that look like credentials are forgotten at a reload.'
          }
        />
        {hasBody && (
          <TextArea label="Body" field={form.field('body')} rows={4} placeholder='{ "name": "Ada" }' />
        )}
        <FormError />
        <Submit icon="play">Invoke</Submit>
      </Form>
      <div aria-live="polite">{answer && <Answer selector={selector} answer={answer} />}</div>
    </Card>
  );
}
