import * as z from 'zod';
import { basePath, type Route } from './route.ts';
import { consoleRoutes } from './route-table.ts';

const commonErrors = {
  401: 'The token is missing or not valid.',
  403: "The token lacks the scope or is an admin's, the tenant is suspended, or a deploy needs a sandbox.",
  429: 'The tenant is over a quota or limit, which the message names.',
  503: 'The server, or something that it depends on, is not ready.',
};
const bodyErrors = {
  400: 'The body cannot be read, or a field is missing or not valid.',
  413: 'It is too large.',
};

const nameParameter = { name: 'name', in: 'path', required: true, schema: { type: 'string' } };
const archiveField = { type: 'string', format: 'binary', description: 'A zip.' };

let document: object | undefined;

/** The OpenAPI description of the route table, from the schemas that validate its requests. */
export function openApiDocument(): object {
  document ??= {
    openapi: '3.1.0',
    info: {
      title: 'Tenantry console API',
      version: '1',
      description: "One tenant's functions and schedules. The token decides which tenant.",
    },
    servers: [{ url: basePath }],
    security: [{ bearer: [] }, { header: [] }],
    paths: paths(),
    components: {
      securitySchemes: {
        bearer: { type: 'http', scheme: 'bearer' },
        header: { type: 'apiKey', in: 'header', name: 'X-Auth-Token' },
      },
      schemas: { Error: jsonSchemaOf(z.object({ error: z.string() })) },
    },
  };
  return document;
}

function paths(): object {
  const byPath: Record<string, object> = {};
  for (const route of consoleRoutes)
    byPath[route.path] = { ...byPath[route.path], [route.method.toLowerCase()]: operationOf(route) };
  return byPath;
}

function operationOf(route: Route): object {
  const { json, form, status = 200 } = route;
  const errors = { ...commonErrors, ...((json || form) && bodyErrors), ...route.errors };
  const error = asJson({ $ref: '#/components/schemas/Error' });
  return {
    operationId: route.id,
    summary: route.summary,
    description: `Needs the scope ${route.scope}, or one that includes it.`,
    ...(route.signsIn && { security: [] }),
    parameters: parametersOf(route),
    ...((json || form) && { requestBody: requestBodyOf(route) }),
    responses: {
      [status]: { description: 'Success.', content: asJson(jsonSchemaOf(route.answer)) },
      ...Object.fromEntries(
        Object.entries(errors).map(([code, description]) => [code, { description, content: error }]),
      ),
    },
  };
}

function parametersOf({ path, query }: Route): object[] {
  const inQuery = Object.entries((query && jsonSchemaOf(query).properties) ?? {});
  return [
    ...(path.includes('{name}') ? [nameParameter] : []),
    ...inQuery.map(([name, schema]) => ({ name, in: 'query', schema })),
  ];
}

function requestBodyOf({ json, form }: Route): object {
  return {
    required: !json?.safeParse(undefined).success,
    content: { ...(json && asJson(jsonSchemaOf(json))), ...(form && asForm(jsonSchemaOf(form))) },
  };
}

function asJson(schema: object): object {
  return { 'application/json': { schema } };
}

function asForm({ properties, required = [], ...rest }: z.core.JSONSchema.BaseSchema): object {
  const schema = {
    ...rest,
    properties: { ...properties, archive: archiveField },
    required: [...required, 'archive'],
  };
  // A list is one field with commas, and not a field for each item.
  const encoding = properties?.methods && { methods: { style: 'form', explode: false } };
  return { 'multipart/form-data': { schema, ...(encoding && { encoding }) } };
}

/** As an input, an object may have more fields than are listed, which holds for answers too. */
function jsonSchemaOf(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  const { $schema: _dialect, ...described } = z.toJSONSchema(schema, { io: 'input' });
  return described;
}
