import type { IncomingHttpHeaders } from 'node:http';
import type { z } from 'zod';
import type { ReceivedArchive } from '../../code/uploads.ts';
import type { UnzipLimits } from '../../storage/zip/zip-entry.ts';
import type { NamespaceRecord } from '../../tenants/record.ts';
import type { Scope } from '../../tenants/tokens.ts';
import type { Caller, Harmlessness } from '../auth/caller.ts';
import type { RefusalStatuses } from '../refusal-answers.ts';
import type { Services } from '../services.ts';
import type { Share } from '../sharing/share.ts';

export const basePath = '/console/api';

/** A form's file, as the services take it. It is gone once the route has answered. */
export interface FormArchive {
  readonly upload: ReceivedArchive;
  readonly unzipLimits: UnzipLimits;
}

/** A request that has been let in, and whose input has the route's shape. */
export interface RouteCall<Input> {
  readonly services: Services;
  readonly caller: Caller;
  readonly tenant: NamespaceRecord;
  /** The path's `{name}`, or empty. */
  readonly name: string;
  readonly input: Input;
  /** With `passesJsonOn`, the body in UTF-8. Otherwise empty. */
  readonly bytes: readonly Buffer[];
  readonly headers: IncomingHttpHeaders;
  readonly share: Share;
}

interface Definition<Json, Form, Query, Answer> extends Harmlessness {
  readonly method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  /** Below `basePath`. It may have one `{name}`. */
  readonly path: string;
  readonly scope: Scope;
  /** Its `operationId`. */
  readonly id: string;
  readonly summary: string;
  /** For the audit log: the GraphQL mutation that does the same. */
  readonly action?: string;
  /** The body holds the credential, in place of a header. */
  readonly signsIn?: true;
  /** It answers without waiting for a new tenant to be onboarded. */
  readonly answersEarly?: true;
  readonly json?: z.ZodType<Json>;
  /** Its JSON is only checked, so it may hold any number of values. */
  readonly passesJsonOn?: true;
  /** The text fields of a multipart form whose file is `archive`. */
  readonly form?: z.ZodType<Form>;
  readonly query?: z.ZodType<Query>;
  /** 200 unless given. */
  readonly status?: 201;
  readonly answer: z.ZodType<Answer>;
  /** What its own error statuses mean. */
  readonly errors?: Readonly<Record<number, string>>;
  /** Where it departs from the usual status of a refusal. */
  readonly refusalStatuses?: RefusalStatuses;
  handle(call: RouteCall<NoInfer<Json | (Form & FormArchive) | Query>>): NoInfer<Answer | Promise<Answer>>;
}

export type Route = Definition<unknown, unknown, unknown, object>;

/** Checks a handler's types against its schemas, which also validate its input and describe it in OpenAPI. */
export function route<Answer extends object, Json = never, Form = never, Query = never>(
  definition: Definition<Json, Form, Query, Answer>,
): Route {
  return definition;
}
