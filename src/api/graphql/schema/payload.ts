import type { InputFieldMap, InputShapeFromFields, ObjectRef, OutputShape, OutputType } from '@pothos/core';
import { asRefusal } from '../../../cluster/refusals.ts';
import type { UserError, UserErrorCode } from '../../../lib/refusal.ts';
import type { Scope } from '../../../tenants/tokens.ts';
import type { Attempt } from '../../audit.ts';
import { type Harmlessness, letIn, requireAdmin } from '../../auth/caller.ts';
import type { Context } from '../context.ts';
import { builder, described, type Types } from './builder.ts';

export type InputBuilder = PothosSchemaTypes.InputFieldBuilder<Types, 'InputObject'>;

/** An input in which `null` means the same as leaving the field out. */
export type Given<T> = { [K in keyof T]: Exclude<T[K], null> };

export interface Outcome<T> {
  readonly value: T | undefined;
  readonly userErrors: readonly UserError[];
}

export const userErrorMeanings: Record<UserErrorCode, string> = {
  INVALID: 'A value is not allowed.',
  NOT_FOUND: "It does not exist, or is another tenant's.",
  ALREADY_EXISTS: 'The name is taken.',
  CONFLICT: 'It clashes with the present state of something else.',
  QUOTA_EXCEEDED: "The tenant's quota has no room for it.",
  TOO_LARGE: 'It is over a size limit.',
  NOT_READY: 'It exists but cannot be used yet.',
  SUSPENDED: 'The tenant is suspended.',
  RATE_LIMITED: 'There are too many requests at once. Try again shortly.',
  UNAVAILABLE: 'Something that the server depends on is failing. Try again later.',
  UNSUPPORTED: 'This server or backend cannot do it.',
  LOAD_FAILED: 'The code failed its check. Whatever served before still does.',
};

const UserErrorCodeEnum = builder.enumType('UserErrorCode', {
  description: 'The kind of a UserError, so that no client has to parse its message.',
  values: described(userErrorMeanings),
});

export const UserErrorType = builder.objectRef<UserError>('UserError').implement({
  description: 'A reason why a mutation failed. It has changed nothing, unless its message says so.',
  fields: (t) => ({
    code: t.expose('code', { type: UserErrorCodeEnum, description: 'What kind of problem it is.' }),
    message: t.exposeString('message', { description: 'The problem, in words for a person.' }),
    field: t.stringList({
      nullable: true,
      description: 'The path to the input field at fault, if one is.',
      resolve: ({ field }) => (field ? ['input', field] : null),
    }),
  }),
});

/** Runs a change, turning a refusal into user errors. Anything else is a fault, and is masked. */
export async function outcomeOf<T>(change: () => T | Promise<T>): Promise<Outcome<T>> {
  try {
    return { value: await change(), userErrors: [] };
  } catch (error) {
    const refused = asRefusal(error);
    if (!refused) throw error;
    return { value: undefined, userErrors: refused.errors };
  }
}

export function given<T extends object>(input: T): Given<T> {
  return Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null)) as Given<T>;
}

interface Change<Fields extends InputFieldMap, Value> extends Harmlessness {
  readonly description: string;
  /** What its `name` or `id` is of. Unless given, an object if the input has a `namespace`, and else a tenant. */
  readonly about?: 'object' | 'tenant';
  readonly adminOnly?: true;
  /** MANAGE unless given. */
  readonly scope?: Scope;
  readonly input: (t: InputBuilder) => Fields;
  /** What the fields that are left out stand for, where the audit log would be unclear without them. */
  readonly defaults?: object;
  /** Whose audit log it belongs in, where the input need not say. */
  tenantConcerned?(input: Given<InputShapeFromFields<Fields>>, context: Context): Promise<string | undefined>;
  /** What the audit log calls its target, where the input has no `name` or `id`. */
  readonly target?: (input: Given<InputShapeFromFields<Fields>>) => string | undefined;
  /** What the audit log should keep of the result, such as an id that a later entry will name. */
  readonly made?: (result: Value) => object;
  readonly resolve: (input: Given<InputShapeFromFields<Fields>>, context: Context) => Awaitable<Value>;
}

export interface Mutation<
  Fields extends InputFieldMap,
  Result extends OutputType<Types> | [OutputType<Types>],
  Value extends ShapeOf<Result> = ShapeOf<Result>,
> extends Change<Fields, Value> {
  /** The payload's field for what the mutation made or changed. It is null when there are user errors. */
  readonly returns: { readonly field: string; readonly type: Result; readonly description: string };
}

interface Deletion<Fields extends InputFieldMap> extends Change<Fields, { id: string; name: string }> {
  /** The payload's field for what people know it by. `deletedName` unless given. */
  readonly nameField?: { readonly field: string; readonly description: string };
}

type Awaitable<T> = T | Promise<T>;
type ShapeOf<Result> = Result extends [infer Item]
  ? Array<OutputShape<Types, Item>>
  : OutputShape<Types, Result>;

/** Declares a mutation that answers with what it made or changed, and returns its payload. */
export function mutation<
  Fields extends InputFieldMap,
  const Result extends OutputType<Types> | [OutputType<Types>],
  Value extends ShapeOf<Result>,
>(name: string, { returns, ...change }: Mutation<Fields, Result, Value>): ObjectRef<Types, Outcome<Value>> {
  const Payload = declareChange(name, change);
  builder.objectField(Payload as ObjectRef<Types, Outcome<unknown>>, returns.field, (t) =>
    // `Mutation` ties the resolver's result to this type, which Pothos cannot follow through a generic.
    t.field({
      type: returns.type as 'String',
      nullable: true,
      description: returns.description,
      resolve: ({ value }) => value as string,
    }),
  );
  return Payload;
}

/** Declares a mutation that answers with the `id` and the name of what it deleted. */
export function deletion<Fields extends InputFieldMap>(
  name: string,
  { nameField, ...change }: Deletion<Fields>,
): void {
  const { field, description } = nameField ?? {
    field: 'deletedName',
    description: 'The name of what is gone.',
  };
  builder.objectFields(declareChange(name, change), (t) => ({
    // Relay would take a payload with a field named `id` for the deleted record itself.
    deletedId: t.id({
      nullable: true,
      description: 'The `id` that it had, with which a client takes it out of its cache.',
      resolve: ({ value }) => value?.id,
    }),
    [field]: t.string({ nullable: true, description, resolve: ({ value }) => value?.name }),
  }));
}

/** Declares `name(input: NameInput!): NamePayload!`, the one shape that every mutation has, and returns the payload. */
function declareChange<Fields extends InputFieldMap, Value>(
  name: string,
  {
    description,
    about,
    adminOnly,
    scope = 'MANAGE',
    safeWithoutSandbox,
    input,
    defaults,
    tenantConcerned,
    target,
    made,
    resolve,
  }: Change<Fields, Value>,
): ObjectRef<Types, Outcome<Value>> {
  const title = name.charAt(0).toUpperCase() + name.slice(1);
  let inTenant = false;
  const Input = builder.inputType(`${title}Input`, {
    description: `The input of \`${name}\`.`,
    fields(t) {
      const fields = input(t);
      inTenant = 'namespace' in fields;
      return fields;
    },
  });
  const Payload = builder.objectRef<Outcome<unknown>>(`${title}Payload`).implement({
    description: `The result of \`${name}\`.`,
    fields: (t) => ({
      userErrors: t.expose('userErrors', { type: [UserErrorType], description: 'Empty if it succeeded.' }),
    }),
  });
  builder.mutationField(name, (t) =>
    t.field({
      type: Payload,
      description: adminOnly ? `${description} Admin only.` : description,
      args: { input: t.arg({ type: Input, required: true }) },
      resolve(_root, args, context) {
        const { caller, audit } = context;
        const fields = given((args as { input: InputShapeFromFields<Fields> }).input);
        return outcomeOf(async () => {
          // It refuses until the server has started, before which nothing can be audited either.
          context.services();
          const recorded = { ...defaults, ...fields };
          const attempt = attemptOf(name, about ?? (inTenant ? 'object' : 'tenant'), recorded);
          const tenant = attempt.tenant ?? (tenantConcerned && (await tenantConcerned(fields, context)));
          return audit.run(
            caller,
            { ...attempt, tenant, ...(target && { target: target(fields) }) },
            async () => {
              if (adminOnly) requireAdmin(caller);
              letIn(caller, scope, { safeWithoutSandbox });
              const result = await resolve(fields, context);
              Object.assign(recorded, made?.(result));
              return result;
            },
          );
        });
      },
    }),
  );
  return Payload as ObjectRef<Types, Outcome<Value>>;
}

function attemptOf(action: string, about: 'object' | 'tenant', input: object): Attempt {
  const { namespace, name, id, functionName } = input as Record<string, string | undefined>;
  return {
    action,
    input,
    ...(about === 'object' ? { tenant: namespace, target: name ?? id ?? functionName } : { tenant: name }),
  };
}

/** For a mutation that creates an object or changes it, whichever applies. */
export const expectExistingField = (t: InputBuilder) =>
  t.boolean({
    description:
      'False gives ALREADY_EXISTS if it exists, and true gives NOT_FOUND if it does not. Either then changes nothing.',
  });
