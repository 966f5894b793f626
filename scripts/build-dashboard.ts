import { build } from 'vite';

/** Builds src/web into dist/web, from where the API port serves it. */
export async function buildDashboard(): Promise<void> {
  await build({
    configFile: false,
    root: 'src/web',
    logLevel: 'warn',
    // React's production build, whatever the caller's NODE_ENV.
    define: { 'process.env.NODE_ENV': '"production"' },
    oxc: { jsx: { runtime: 'automatic', development: false } },
    build: {
      outDir: '../../dist/web',
      emptyOutDir: true,
      // The first versions with `light-dark()`, on which the themes rest.
      target: ['chrome123', 'firefox120', 'safari17.5'],
      assetsInlineLimit: 0,
      modulePreload: { polyfill: false },
      reportCompressedSize: false,
      rolldownOptions: {
        // Libraries say "use client" for frameworks that render on a server, which this page does not.
        checks: { moduleLevelDirective: false },
        // It is a third of the page's script, and a browser can keep it across most upgrades.
        output: { codeSplitting: { groups: [{ name: 'react', test: /node_modules.react-dom/ }] } },
      },
      license: { fileName: 'licenses.md' },
    },
  });
}
