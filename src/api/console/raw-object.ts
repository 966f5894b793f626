import * as z from 'zod';

export const rawObject = z
  .object({
    apiVersion: z.string().optional(),
    kind: z.string().optional(),
    metadata: z.object({ name: z.string(), namespace: z.string().optional() }),
  })
  .describe('A `fission.io/v1` object. Its CRD describes the other fields.');
