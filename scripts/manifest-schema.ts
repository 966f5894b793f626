// The JSON Schema of a manifest, and the manual's tables of its fields. Both come from the shapes that the
// command line reads a file with, and a field that its shape does not describe has the API's description.
import { assertInputObjectType } from 'graphql';
import * as z from 'zod';
import { schema as api } from '../src/api/graphql/schema/index.ts';
import { parts } from '../src/manifests/format.ts';

type Shape = z.core.$ZodType;
type Schema = z.core.JSONSchema.JSONSchema;

interface Section {
  readonly title: string;
  readonly shape: z.ZodObject;
  /** The API's input that has fields of the same names. */
  readonly input?: string;
}

const sections: Section[] = [
  { title: 'Manifest', shape: parts.manifest },
  { title: 'Plan', shape: parts.plan },
  { title: 'Tenant', shape: parts.tenant },
  { title: 'Limits', shape: parts.limits, input: 'TenantLimitsInput' },
  { title: 'Function', shape: parts.function, input: 'CreateFunctionInput' },
  { title: 'CORS', shape: parts.cors, input: 'CorsInput' },
  { title: 'Job settings', shape: parts.jobSettings, input: 'JobSettingsInput' },
  { title: 'Route', shape: parts.route, input: 'CreateHttpTriggerInput' },
  { title: 'Route target', shape: parts.routeTarget, input: 'RouteTargetInput' },
  { title: 'Schedule', shape: parts.schedule, input: 'CreateTimeTriggerInput' },
  { title: 'Domain', shape: parts.domain, input: 'AddDomainInput' },
  { title: 'Environment', shape: parts.environment, input: 'CreateEnvironmentInput' },
  { title: 'Value from a variable', shape: parts.fromVariable },
  { title: 'Value from a file', shape: parts.fromFile },
];

const anchorOf = ({ title }: Section): string => title.toLowerCase().replaceAll(' ', '-');
const sectionOf = (shape: Shape) => sections.find((each) => each.shape === shape);

function fieldsOf({ title, shape, input }: Section) {
  const inApi = input ? assertInputObjectType(api.getType(input)).getFields() : {};
  return Object.entries<z.ZodType>(shape.shape).map(([name, field]) => {
    let inner = field;
    let own = field.description;
    while (inner instanceof z.ZodOptional) {
      inner = inner.unwrap() as z.ZodType;
      own ??= inner.description;
    }
    // A manifest is matched whole, so what the API gives at first is what a missing field always means.
    const description =
      own ??
      inApi[name]?.description
        ?.replace(/\bAt first\b/g, 'By default')
        .replace(', as at first', ', the default');
    if (!description) throw new Error(`Describe the field ${name} of "${title}" in src/manifests/format.ts.`);
    return { name, shape: inner, description, isRequired: inner === field };
  });
}

/** It takes what `src/cli/manifest/shaping.ts` takes. Only a value under a name of the user's can be the text `null`. */
function schemaOf(shape: Shape, isNamed = false): Schema {
  const section = sectionOf(shape);
  if (section) return { $ref: `#/definitions/${anchorOf(section)}` };
  if (shape instanceof z.ZodUnion) return { anyOf: shape.options.map((option) => schemaOf(option, isNamed)) };
  if (shape instanceof z.ZodRecord)
    return { type: ['object', 'null'], additionalProperties: schemaOf(shape.valueType, true) };
  if (shape instanceof z.ZodArray) return { type: ['array', 'null'], items: schemaOf(shape.element) };
  if (shape instanceof z.ZodString)
    return { type: ['string', 'number', 'boolean', ...(isNamed ? (['null'] as const) : [])] };
  if (shape instanceof z.ZodBoolean) return { type: 'boolean' };
  if (shape instanceof z.ZodNumber) return { type: 'integer', minimum: 0, maximum: Number(shape.maxValue) };
  if (shape instanceof z.ZodEnum) {
    const inAnyCase = shape.options
      .join('|')
      .replace(/[A-Z]/g, (letter) => `[${letter}${letter.toLowerCase()}]`);
    return { anyOf: [{ enum: shape.options }, { type: 'string', pattern: `^(${inAnyCase})$` }] };
  }
  return {};
}

function definitionOf(section: Section): Schema {
  const fields = fieldsOf(section);
  const required = fields.filter(({ isRequired }) => isRequired).map(({ name }) => name);
  const properties = fields.map(({ name, shape, description }) => {
    const schema = schemaOf(shape);
    // In this draft, a reference hides what stands beside it.
    return [name, { description, ...(schema.$ref ? { allOf: [schema] } : schema) }];
  });
  return {
    ...(required.length > 0 ? { type: 'object', required } : { type: ['object', 'null'] }),
    properties: Object.fromEntries(properties),
    patternProperties: { '^(x-|\\$schema$)': {} },
    additionalProperties: false,
  };
}

export function manifestJsonSchema(): string {
  const { manifest, ...definitions } = Object.fromEntries(
    sections.map((each) => [anchorOf(each), definitionOf(each)]),
  );
  const head = { $schema: 'http://json-schema.org/draft-07/schema#', title: 'Tenantry manifest' };
  return `${JSON.stringify({ ...head, ...manifest, type: 'object', definitions }, null, 2)}\n`;
}

function typeOf(shape: Shape): string {
  const section = sectionOf(shape);
  if (section)
    return `[${section.title.replace(/^.(?=[a-z])/, (first) => first.toLowerCase())}](#${anchorOf(section)})`;
  if (shape instanceof z.ZodUnion) return shape.options.map(typeOf).join(' or ');
  if (shape instanceof z.ZodRecord) return `map of ${typeOf(shape.valueType)}`;
  if (shape instanceof z.ZodArray) return `list of ${typeOf(shape.element)}`;
  if (shape instanceof z.ZodEnum) return shape.options.map((option) => `\`${option}\``).join(', ');
  return (
    { string: 'text', number: 'number', boolean: 'boolean' }[shape._zod.def.type as string] ?? 'any JSON'
  );
}

/** Replaces all that follows the page's mark. */
export function withFieldTables(page: string): string {
  const mark = '<!-- The rest is generated by `npm run generate` from src/manifests/format.ts. -->';
  const tables = sections.map((section) => {
    const rows = fieldsOf(section)
      .filter(({ name }) => section.shape !== parts.manifest || !(name in parts.tenant.shape))
      .map(
        ({ name, shape, description, isRequired }) =>
          `| \`${name}\` | ${typeOf(shape)} | ${isRequired ? 'Required. ' : ''}${description} |`,
      );
    return [`### ${section.title}`, '', '| Key | Type | Meaning |', '|---|---|---|', ...rows].join('\n');
  });
  return `${[page.split(mark)[0] + mark, ...tables].join('\n\n')}\n`;
}
