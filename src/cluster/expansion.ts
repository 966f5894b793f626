// Kubernetes expands `$(NAME)` in a container's command and variables. A doubled `$` stands for one.

/** A user's text as it must be written for the container to get it unchanged. */
export const escapeExpansion = (text: string): string => text.replaceAll('$', () => '$$');

export const unescapeExpansion = (text: string): string => text.replaceAll('$$', '$');
