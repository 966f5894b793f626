import { lazy, Suspense } from 'react';
import type { EditorProps } from './editor.tsx';

// CodeMirror is larger than the rest of the dashboard, so only pages with code load it.
const Editor = lazy(() => import('./editor.tsx'));

export function CodeEditor(props: EditorProps) {
  return (
    <>
      <Suspense fallback={<div className="editor" />}>
        <Editor {...props} />
      </Suspense>
      <footer className="muted wide-only">
        {props.onSave && (
          <>
            <kbd>Ctrl</kbd> <kbd>S</kbd> deploys ·{' '}
          </>
        )}
        <kbd>Esc</kbd> then <kbd>Tab</kbd> leaves the editor
      </footer>
    </>
  );
}
