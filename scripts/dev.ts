// What `npm run dev` restarts on each change: the server from source, with fresh host bundles.
import { bundlePrograms } from './bundle.ts';

await bundlePrograms();
await import('../src/main.ts');
