import { allPages } from '../../client/all-pages.ts';
import { csvRecord } from '../../client/csv.ts';
import { usageRecords } from '../../client/usage-csv.ts';
import { request } from '../data/requests.ts';
import { UsagePageDocument, type UsagePageQueryVariables } from '../generated/operations.ts';

/** Reads the report afresh. Nothing is saved until every page has come, so that half cannot pass for the whole. */
export async function downloadReport(selection: UsagePageQueryVariables, fileName: string): Promise<void> {
  const rows = await allPages(
    async (after) => (await request(UsagePageDocument, { ...selection, after })).usageReport,
  ).catch((error: Error) => Promise.reject(new Error(`Nothing was downloaded. ${error.message}`)));
  const href = URL.createObjectURL(new Blob(usageRecords(rows).map(csvRecord), { type: 'text/csv' }));
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  URL.revokeObjectURL(href);
}
