import type { ReactNode } from 'react';
import type { Pages } from '../data/use-query.ts';
import { DialogButton } from './dialog.tsx';
import type { IconName } from './icon.tsx';
import { Card, Table } from './layout.tsx';
import { LoadMore } from './load-more.tsx';
import { Empty, Loaded } from './notice.tsx';

type DialogOf = (close: () => void) => ReactNode;

interface ListCardProps<Item> {
  /** What one item is, such as `config map`. */
  noun: string;
  icon: IconName;
  list: Pages<Item>;
  /** False for a user who cannot add one. */
  newDialog: DialogOf | false;
  /** What to do while there is none. */
  whenEmpty: ReactNode;
  note?: ReactNode;
  columns: string[];
  /** An item's cells. */
  children(item: Item): ReactNode;
}

/** A tenant's objects of one kind. A row goes with its object, and takes any open dialog along. */
export function ListCard<Item extends { id: string }>(props: ListCardProps<Item>) {
  const { noun, list, newDialog } = props;
  const actions = newDialog && (
    <DialogButton icon="plus" dialog={newDialog}>
      New {noun}
    </DialogButton>
  );
  return (
    <Card title={`${noun.charAt(0).toUpperCase()}${noun.slice(1)}s`} actions={actions}>
      <Loaded from={list}>
        {(items) =>
          items.length === 0 ? (
            <Empty icon={props.icon} title={`No ${noun}s yet`}>
              {props.whenEmpty}
            </Empty>
          ) : (
            <Table label={`${noun}s`} columns={props.columns}>
              {items.map((item) => (
                <tr key={item.id}>{props.children(item)}</tr>
              ))}
            </Table>
          )
        }
      </Loaded>
      <LoadMore of={list} />
      {props.note && <footer className="muted">{props.note}</footer>}
    </Card>
  );
}

export function EditButton({
  subject,
  readOnly,
  dialog,
}: {
  subject: string;
  readOnly: boolean;
  dialog: DialogOf;
}) {
  const verb = readOnly ? 'View' : 'Edit';
  return (
    <DialogButton variant="quiet" aria-label={`${verb} ${subject}`} dialog={dialog}>
      {verb}
    </DialogButton>
  );
}

/** What a `FormDialog` is told, whether it makes an object, edits one or only shows it. */
export function dialogFor(noun: string, existing: { name: string } | undefined, readOnly = false) {
  if (!existing) return { title: `New ${noun}`, submit: 'Create' };
  return {
    title: readOnly ? existing.name : `Edit ${existing.name}`,
    submit: 'Save',
    editing: true,
    readOnly,
  };
}
