import type { V1PodSpec } from '@kubernetes/client-node';
import type { Revision } from '../cluster/annotations.ts';
import { escapeExpansion, unescapeExpansion } from '../cluster/expansion.ts';
import { deriveName } from '../cluster/names.ts';
import { type Problems, quote } from '../lib/refusal.ts';

/** What a function that is a container image runs. A field that is left out stays as it is. */
export interface ImageChanges {
  readonly image?: string;
  readonly port?: number;
  readonly command?: readonly string[];
}

export const imageFields = ['image', 'port', 'command'] as const;
const defaultPort = 8888;

export function imageProblem(image: string | undefined): string | undefined {
  const valid = image === undefined || /^[a-z0-9][\w.:/@+-]{0,400}$/i.test(image);
  return valid && !image?.includes('://')
    ? undefined
    : `${quote(image)} is not an image name, such as example.com/app:1.`;
}

export function collectImageProblems(problems: Problems, { image, port }: ImageChanges): void {
  problems.add('image', imageProblem(image));
  problems.requireWithin('port', port, 1, 65_535);
}

export function podSpecAfter(
  name: string,
  current: V1PodSpec | null | undefined,
  changes: ImageChanges,
): V1PodSpec {
  const [container] = current?.containers ?? [];
  const command = changes.command?.map(escapeExpansion) ?? container?.command;
  const changed = {
    name: deriveName(name),
    ...container,
    image: changes.image ?? container?.image,
    command: command?.length ? command : undefined,
    ports:
      (changes.port && changes.port !== container?.ports?.[0]?.containerPort) || !container?.ports
        ? [{ name: 'http-env', containerPort: changes.port ?? defaultPort, protocol: 'TCP' }]
        : container.ports,
  };
  return { terminationGracePeriodSeconds: 60, ...current, containers: [changed] };
}

/** The changes from which `podSpecAfter` makes this one's first container. */
export function imageIn(spec: V1PodSpec | null | undefined): NonNullable<Revision['image']> {
  const [container] = spec?.containers ?? [];
  return {
    image: container?.image ?? '',
    port: container?.ports?.[0]?.containerPort ?? defaultPort,
    command: container?.command?.map(unescapeExpansion) ?? [],
  };
}
