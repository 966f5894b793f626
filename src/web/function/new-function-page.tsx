import { useState } from 'react';
import { mutate } from '../data/requests.ts';
import { useQuery } from '../data/use-query.ts';
import { useViewer } from '../data/viewer.ts';
import { CreateFunctionDocument, type Language, LanguagesDocument } from '../generated/operations.ts';
import { Button } from '../ui/button.tsx';
import { Choice, Form, FormError, type FormValues, Select, Submit, TextField } from '../ui/form.tsx';
import { languageNames } from '../ui/format.ts';
import { Card, NotFound, PageHeader } from '../ui/layout.tsx';
import { navigate, paths } from '../ui/navigation.tsx';
import { DeployError } from './deploy-error.tsx';
import { CodeEditor } from './editor/code-editor.tsx';
import { SkipCheck, wantsCheck } from './skip-check.tsx';
import { starters } from './starters.ts';
import { chosenStyle, StyleField } from './style-field.tsx';
import { useZipUpload } from './use-zip-upload.tsx';

export function NewFunctionPage({ namespace }: { namespace: string }) {
  const { mayDeploy } = useViewer();
  const languages = useQuery(LanguagesDocument, {}).data?.languages;
  const [language, setLanguage] = useState<Language>('NODEJS');
  // One text for each language, so that a look at another's starter loses no work.
  const [sources, setSources] = useState(starters);
  const [fromZip, setFromZip] = useState(false);
  const zip = useZipUpload();
  if (!mayDeploy) return <NotFound what="such page" />;

  async function create(values: FormValues): Promise<void> {
    const { text } = values;
    const name = text('name').trim();
    const code = fromZip
      ? { upload: await zip.upload(), entrypoint: text('entrypoint').trim() || undefined }
      : { code: sources[language] };
    await mutate(CreateFunctionDocument, {
      namespace,
      name,
      language,
      style: chosenStyle(values),
      public: text('public') !== '',
      check: wantsCheck(values),
      ...code,
    });
    navigate(paths.function(namespace, name));
  }

  const switchSource = (
    <Button icon={fromZip ? 'code' : 'upload'} onClick={() => setFromZip(!fromZip)}>
      {fromZip ? 'Write code' : 'Upload zip'}
    </Button>
  );

  return (
    <>
      <PageHeader
        title="New function"
        detail="It gets a route of its own, and its code is checked by loading it on one instance."
      />
      <Form className="columns" onSubmit={create}>
        <Card title="Source" actions={switchSource}>
          {fromZip ? (
            <div className="form padded">
              {zip.field}
              <TextField label="Entrypoint" name="entrypoint" hint="Empty to have it told from the code." />
            </div>
          ) : (
            <CodeEditor
              key={language}
              language={language}
              value={sources[language]}
              onChange={(code) => setSources({ ...sources, [language]: code })}
            />
          )}
        </Card>
        <Card title="Details">
          <div className="form padded">
            <TextField label="Name" name="name" placeholder="hello" required />
            <Select
              label="Language"
              name="language"
              value={language}
              onChange={(event) => setLanguage(event.target.value as Language)}
            >
              {(languages ?? [{ language, available: true }]).map(({ language: one, available }) => (
                <option key={one} value={one} disabled={!available}>
                  {languageNames[one]}
                  {!available && ' (not installed)'}
                </option>
              ))}
            </Select>
            <StyleField unchosen="Told from the code" />
            <Choice label="Public" name="public" hint="Anyone can call it, with no token." />
            <SkipCheck />
            <FormError show={(error) => <DeployError error={error} />} />
            <Submit>Deploy</Submit>
          </div>
        </Card>
      </Form>
    </>
  );
}
