// There are two queues, which the same code serves: tenants' jobs, and webhooks' deliveries. Each has tables of its
// own, so no query, count or clean-up of one can meet a row of the other, not even that of an older replica.
import { type KyselyPlugin, OperationNodeTransformer, type QueryId, SchemableIdentifierNode } from 'kysely';
import type { StreamName } from '../events/event-rows.ts';
import type { Sql, Tables } from '../tables.ts';

export interface QueueLayout {
  /** The database as this queue's code sees it, in which the names of the jobs' tables mean its own. */
  view(sql: Sql): Sql;
  /** The stream to which each change is an event, if it has one. */
  readonly stream: StreamName | undefined;
  /** Whether one that has succeeded keeps its request, so that it can be run again. */
  readonly keepsRequests: boolean;
}

export const jobLayout: QueueLayout = { view: (sql) => sql, stream: 'jobs', keepsRequests: false };

const deliveryTables = new Map<string, keyof Tables>([
  ['jobs', 'deliveries'],
  ['job_requests', 'delivery_requests'],
  ['job_answers', 'delivery_answers'],
  ['job_accounts', 'delivery_accounts'],
  ['job_lanes', 'delivery_lanes'],
]);

class ToDeliveryTables extends OperationNodeTransformer {
  protected override transformSchemableIdentifier(
    node: SchemableIdentifierNode,
    queryId?: QueryId,
  ): SchemableIdentifierNode {
    const table = deliveryTables.get(node.identifier.name);
    return table ? SchemableIdentifierNode.create(table) : super.transformSchemableIdentifier(node, queryId);
  }
}

const toDeliveryTables: KyselyPlugin = {
  transformQuery: ({ node, queryId }) => new ToDeliveryTables().transformNode(node, queryId),
  transformResult: async ({ result }) => result,
};

export const deliveryLayout: QueueLayout = {
  view: (sql) => sql.withPlugin(toDeliveryTables),
  stream: undefined,
  keepsRequests: true,
};
