import { UsageReportDocument } from '../generated/operations.ts';
import type { Api } from './api.ts';

export const allTime = { from: '2020-01-01T00:00:00Z', to: '2100-01-01T00:00:00Z' };

/** The calls in the usage report of every tenant that the caller may see. */
export async function callsBilled(api: Api): Promise<number> {
  return (await api.send(UsageReportDocument, allTime)).nodes.reduce((sum, { calls }) => sum + calls, 0);
}
