// What `npm run dev` restarts on each change: the server from source, with fresh host bundles and dashboard.
import { buildDashboard } from './build-dashboard.ts';
import { bundlePrograms } from './bundle.ts';

await Promise.all([bundlePrograms(), buildDashboard()]);
await import('../src/main.ts');
