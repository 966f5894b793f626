import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';

export default function setUp(project: TestProject): () => void {
  // The workers inherit it, so that no S3 client asks the metadata service of the machine that runs the tests.
  process.env.AWS_EC2_METADATA_DISABLED = 'true';
  const root = mkdtempSync(join(tmpdir(), 'tenantry-test-'));
  project.provide('temporaryRoot', root);
  return () => rmSync(root, { recursive: true, force: true });
}
