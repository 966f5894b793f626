// How much an operation could ask for, told from its text and variables alone.
import {
  type DocumentNode,
  type ExecutionArgs,
  type FieldNode,
  type GraphQLField,
  type GraphQLNamedType,
  getNamedType,
  getNullableType,
  getOperationAST,
  isInterfaceType,
  isIntrospectionType,
  isListType,
  isObjectType,
  Kind,
  type SelectionNode,
  type SelectionSetNode,
  valueFromASTUntyped,
} from 'graphql';
import type { CountRule } from '../schema/paging.ts';

export interface Size {
  readonly depth: number;
  /** The number of fields in its answer, if every page is full. */
  readonly cost: number;
  /** The cost without the fields that wait for turns of their own. */
  readonly work: number;
  /** The number of fields in its text, with each fragment written out. */
  readonly selections: number;
}

interface FieldCost {
  readonly cost?: number;
  readonly itemCost?: number;
  readonly hasOwnTurns?: true;
}

/** The length that is assumed of a list whose length cannot be asked for. */
const assumedLength = 10;
const nothing: Size = { depth: 0, cost: 0, work: 0, selections: 0 };
const flat = (depth: number, cost: number): Size => ({ depth, cost, work: cost, selections: cost });

/** The document must have been validated, so that its fragments exist and form no cycle. */
export function sizeOf({ schema, document, operationName, variableValues }: ExecutionArgs): Size {
  const operation = getOperationAST(document, operationName);
  const defaults = (operation?.variableDefinitions ?? []).map(({ variable, defaultValue }) => [
    variable.name.value,
    defaultValue && valueFromASTUntyped(defaultValue),
  ]);
  const variables: Record<string, unknown> = { ...Object.fromEntries(defaults), ...variableValues };
  // Fragments that spread each other twice would otherwise take exponential time.
  const fragmentSizes = new Map<string, Size>();

  /** `paged` says that the lists right here have had their length counted by the field above. */
  function ofSet(
    set: SelectionSetNode | undefined,
    type: GraphQLNamedType | undefined,
    paged: boolean,
  ): Size {
    const sizes = (set?.selections ?? []).map((selection) => ofSelection(selection, type, paged));
    return sizes.reduce(sideBySide, nothing);
  }

  function ofSelection(selection: SelectionNode, type: GraphQLNamedType | undefined, paged: boolean): Size {
    if (selection.kind === Kind.FIELD) return ofField(selection, type, paged);
    if (selection.kind === Kind.INLINE_FRAGMENT) {
      const narrowed = schema.getType(selection.typeCondition?.name.value ?? '');
      return ofSet(selection.selectionSet, narrowed ?? type, paged);
    }
    const key = `${selection.name.value} ${paged}`;
    const fragment = fragmentOf(document, selection.name.value);
    const size =
      fragmentSizes.get(key) ??
      ofSet(fragment?.selectionSet, schema.getType(fragment?.typeCondition.name.value ?? ''), paged);
    fragmentSizes.set(key, size);
    return size;
  }

  function ofField(node: FieldNode, type: GraphQLNamedType | undefined, paged: boolean): Size {
    // Introspection has a depth limit of its own. Without aliases, it is about the size of the schema at most.
    if (!type || isIntrospectionType(type))
      return flat(0, node.alias ? Number.POSITIVE_INFINITY : ofSet(node.selectionSet, undefined, false).cost);
    const field = isObjectType(type) || isInterfaceType(type) ? type.getFields()[node.name.value] : undefined;
    if (!field)
      return flat(1, node.selectionSet ? 10_000 + ofSet(node.selectionSet, undefined, false).cost : 1);
    const isList = isListType(getNullableType(field.type));
    const asked = countAskedFor(field, node, variables);
    const inner = ofSet(node.selectionSet, getNamedType(field.type), asked !== undefined && !isList);
    const times = asked ?? (isList && !paged ? assumedLength : 1);
    const { cost = 1, itemCost = 0, hasOwnTurns } = field.extensions as FieldCost;
    return {
      depth: inner.depth + 1,
      cost: cost + times * (itemCost + inner.cost),
      work: (hasOwnTurns ? 1 : cost) + times * (itemCost + inner.work),
      selections: inner.selections + 1,
    };
  }

  return ofSet(
    operation?.selectionSet,
    (operation && schema.getRootType(operation.operation)) ?? undefined,
    false,
  );
}

function sideBySide(a: Size, b: Size): Size {
  return {
    depth: Math.max(a.depth, b.depth),
    cost: a.cost + b.cost,
    work: a.work + b.work,
    selections: a.selections + b.selections,
  };
}

function fragmentOf({ definitions }: DocumentNode, name: string) {
  return definitions
    .filter((each) => each.kind === Kind.FRAGMENT_DEFINITION)
    .find((each) => each.name.value === name);
}

function countAskedFor(
  field: GraphQLField<unknown, unknown>,
  node: FieldNode,
  variables: Record<string, unknown>,
): number | undefined {
  // A list that can be paged from either end has two such arguments.
  const counting = field.args.filter(({ extensions }) => extensions.countRule);
  if (!counting[0]) return undefined;
  const { usual, most } = counting[0].extensions.countRule as CountRule;
  const count = (node.arguments ?? [])
    .filter(({ name }) => counting.some((argument) => argument.name === name.value))
    .map(({ value }) => valueFromASTUntyped(value, variables))
    .find((value) => typeof value === 'number');
  // One that is out of range is refused when its field is reached. A page of none still has its total.
  return count === undefined ? usual : Math.min(Math.max(count, 1), most);
}
