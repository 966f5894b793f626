// A server's jobs, through its own service.
import { expect } from 'vitest';
import type { JobOptions } from '../../src/jobs/new-job.ts';
import type { TestServer } from './server.ts';

export function jobsOn(server: TestServer, namespace: string) {
  const { jobs, manager } = server.app.controlPlane.services;
  const tenant = () => manager.records.get(namespace);
  return {
    service: jobs,
    async enqueue(functionName: string, path = '/', options: JobOptions = {}, body: Buffer | null = null) {
      const request = { method: 'POST', path, headers: { 'content-type': 'text/plain' }, body };
      return (await jobs.enqueue(tenant(), functionName, request, options)).job;
    },
    of: (functionName: string) => jobs.page({ tenancy: tenant().tenancy, functionName }, undefined, 100),
    /** Resolves to the job once it has the status. */
    async reaches({ id }: { id: string }, status: string) {
      await expect.poll(async () => (await jobs.get(id))?.status).toBe(status);
      return jobs.get(id);
    },
  };
}
