// The list of tenants, and the filter that it shares with the summary and the subscriptions.
import * as z from 'zod';
import { parseJson } from '../../../lib/json.ts';
import { listFilterFrom } from '../../../tenants/finding/filter.ts';
import { type OrderField, orderings, type Place, placeOf } from '../../../tenants/finding/order.ts';
import type { NamespaceRecord } from '../../../tenants/record.ts';
import { visibleIndex } from '../../auth/caller.ts';
import { builder, described } from './builder.ts';
import { NamespaceRecordType, PhaseEnum, SourceEnum } from './namespace.ts';
import { type CursorFormat, connectionOf, twoWayPageArgs, twoWayPageOf } from './paging.ts';

export const filterArgs = builder.args((t) => ({
  phases: t.field({ type: [PhaseEnum], description: 'Only those in one of these phases.' }),
  search: t.string({
    description: 'Text to find in the name, the display name or the owner, whatever its case and accents.',
  }),
  labelSelector: t.string({
    description: "Only those whose labels match, in Kubernetes' syntax: `region in (eu, us), !trial`.",
  }),
  plans: t.stringList({ description: 'Only those on one of these plans.' }),
  suspended: t.boolean({ description: 'Only those that are suspended, or only those that are not.' }),
  sources: t.field({ type: [SourceEnum], description: 'Only those with one of these sources.' }),
}));

const OrderFieldEnum = builder.enumType('NamespaceOrderField', {
  description: 'What tenants can be sorted by. Those that are equal in it are sorted by name.',
  values: described<OrderField>({
    NAME: 'The name.',
    DISPLAY_NAME: 'The display name, or the name if there is none, as in a dictionary, with 2 before 10.',
    CREATED_AT: 'When it was onboarded.',
    UPDATED_AT: 'When its record last changed.',
    PHASE: 'The phase, from DISCOVERED to REMOVED.',
    PLAN: "The plan's name. Those with no plan come before the others.",
  }),
});

const DirectionEnum = builder.enumType('OrderDirection', {
  description: 'Which way a list is sorted.',
  values: described({ ASC: 'From the lowest to the highest.', DESC: 'The exact reverse of ASC.' }),
});

const OrderInput = builder.inputType('NamespaceOrder', {
  description: 'How a list of tenants is sorted.',
  fields: (t) => ({
    field: t.field({ type: OrderFieldEnum, required: true, description: 'What to sort by.' }),
    direction: t.field({ type: DirectionEnum, description: 'ASC unless given.' }),
  }),
});

/** In the usual order, a cursor holds only a name. In any other, it begins with the order, as no name does. */
function cursorFormatOf(field: OrderField, direction: string): CursorFormat<Place> {
  if (field === 'NAME' && direction === 'ASC') {
    return {
      encode: ({ name }) => name,
      decode: (name) => (name.startsWith('[') ? undefined : { value: name, name }),
    };
  }
  const order = `${field} ${direction}`;
  return {
    encode: ({ value, name }) => JSON.stringify([order, value, name]),
    decode(key) {
      const [ofOrder, value, name] = keyShape.safeParse(parseJson(key)).data ?? [];
      const fits = ofOrder === order && typeof value === orderings[field].type;
      return fits && value !== undefined && name !== undefined ? { value, name } : undefined;
    },
  };
}

const keyShape = z.tuple([z.string(), z.union([z.string(), z.number()]), z.string()]);

export const NamespaceConnection = connectionOf(NamespaceRecordType);

builder.queryField('namespaces', (t) =>
  t.field({
    type: NamespaceConnection,
    description: 'The tenants that pass every filter given. REMOVED ones are left out unless `phases` asks.',
    args: {
      ...twoWayPageArgs,
      ...filterArgs,
      orderBy: t.arg({ type: OrderInput, description: 'By name unless given.' }),
    },
    resolve(_root, args, { caller, services }) {
      const [field, direction] = [args.orderBy?.field ?? 'NAME', args.orderBy?.direction ?? 'ASC'];
      const selection = visibleIndex(services().manager.records, caller).select(listFilterFrom(args));
      return twoWayPageOf<NamespaceRecord, Place>(args, {
        cursors: cursorFormatOf(field, direction),
        placeOf: (record) => placeOf(record, field),
        read: ({ from, to, backward }, limit) =>
          selection.read(field, { from, to, falling: backward !== (direction === 'DESC') }, limit),
        count: () => selection.count(),
      });
    },
  }),
);
