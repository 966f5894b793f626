import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { bracketMatching, indentOnInput } from '@codemirror/language';
import { Annotation, Compartment, EditorState } from '@codemirror/state';
import { EditorView, highlightActiveLine, keymap, lineNumbers } from '@codemirror/view';
import { useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';
import { flushSync } from 'react-dom';
import { withLineEndsOf } from '../../forms/line-ends.ts';
import type { Language } from '../../generated/operations.ts';
import { loadGrammar } from './grammars.ts';
import { serverLint } from './lint.ts';
import { theme } from './theme.ts';

export interface EditorProps {
  language: Language | undefined;
  value: string;
  readOnly?: boolean;
  onChange?(value: string): void;
  onSave?(): void;
}

/** Marks a change that came in through `value`, and so is not reported back. */
const fromProps = Annotation.define<true>();
const writability = new Compartment();
const grammar = new Compartment();

/** Chromium would keep the replaced text's colour with an inline style, which the page's policy forbids. */
const typeOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, editor) {
    const { state } = editor;
    if (inputType !== 'insertText' || data === null || state.readOnly || state.selection.main.empty)
      return false;
    editor.dispatch(state.replaceSelection(data), { userEvent: 'input.type', scrollIntoView: true });
    return true;
  },
});

export default function Editor({ language, value, readOnly = false, onChange, onSave }: EditorProps) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const initialValue = useEffectEvent(() => value);
  const changed = useEffectEvent((code: string) => onChange?.(withLineEndsOf(value, code)));
  const save = useEffectEvent(() => {
    onSave?.();
    return true;
  });

  useLayoutEffect(() => {
    if (!host.current) return;
    // In a shadow root CodeMirror styles itself without a <style> element, which the page's policy forbids.
    const root = host.current.shadowRoot ?? host.current.attachShadow({ mode: 'open' });
    const editor = new EditorView({
      root,
      parent: root,
      doc: initialValue(),
      extensions: [
        lineNumbers(),
        history(),
        indentOnInput(),
        bracketMatching(),
        highlightActiveLine(),
        theme,
        typeOverSelection,
        writability.of([]),
        grammar.of([]),
        keymap.of([{ key: 'Mod-s', run: () => save() }, ...defaultKeymap, ...historyKeymap, indentWithTab]),
        EditorView.contentAttributes.of({ 'aria-label': 'Source code', tabindex: '0' }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (!docChanged || transactions.some((one) => one.annotation(fromProps))) return;
          // At once, or a render with an older `value` could undo the keys pressed since.
          flushSync(() => changed(state.doc.toString()));
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  useEffect(() => {
    if (!language) return;
    let current = true;
    // Without its grammar, code is still checked and can still be edited.
    void loadGrammar[language]()
      .catch(() => [])
      .then((loaded) => {
        if (current) view.current?.dispatch({ effects: grammar.reconfigure([loaded, serverLint(language)]) });
      });
    return () => {
      current = false;
    };
  }, [language]);

  useLayoutEffect(() => {
    view.current?.dispatch({ effects: writability.reconfigure(EditorState.readOnly.of(readOnly)) });
  }, [readOnly]);

  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor || editor.state.doc.eq(editor.state.toText(value))) return;
    editor.dispatch({
      changes: { from: 0, to: editor.state.doc.length, insert: value },
      annotations: fromProps.of(true),
    });
  }, [value]);

  return <div ref={host} className="editor" />;
}
