import { clientGroup } from './client.ts';
import { addTenantChanges } from './tenant-changes.ts';
import { addTenantReads } from './tenant-reads.ts';

export const tenantCommands = clientGroup((group) => {
  addTenantReads(group);
  addTenantChanges(group);
});
