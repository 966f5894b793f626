// The scripts know no command. Each hands the line up to the cursor to `tenantry __complete`, whose answer
// `complete.ts` describes.
import { Argument } from '@commander-js/extra-typings';
import type { Define } from '../command-table.ts';
import { Failure } from '../failure.ts';
import { examples } from '../usage.ts';

const bash = `_tenantry() {
  local kind rest _
  COMPREPLY=()
  {
    read -r kind
    while IFS=$'\\t' read -r rest _; do COMPREPLY+=("$2\${rest#+}"); done
  } < <(tenantry __complete -- "\${COMP_LINE:0:COMP_POINT}" 2>/dev/null)
  # The bash of macOS has no compopt, and offers files wherever there is nothing else.
  case $kind in
    files) ;;
    folders) compopt +o default -o dirnames 2>/dev/null ;;
    *) compopt +o default 2>/dev/null ;;
  esac
  return 0
}
complete -o default -F _tenantry tenantry
`;

const zsh = `#compdef tenantry
_tenantry() {
  local -a answer offers
  local line
  answer=("\${(@f)$(tenantry __complete -- "\${words[1,CURRENT-1]} $QIPREFIX$PREFIX" 2>/dev/null)}")
  case $answer[1] in
    files) compset -P '*='; compset -P '@'; _files ;;
    folders) compset -P '*='; _files -/ ;;
    *)
      compset -P '*[=,]'
      for line in "\${(@)answer[2,-1]}"; do offers+=("$PREFIX\${\${line#+}/$'\\t'/:}"); done
      _describe tenantry offers
      ;;
  esac
}
# From a file in fpath, this runs as the function itself.
if [[ $funcstack[1] == _tenantry ]]; then _tenantry; else compdef _tenantry tenantry; fi
`;

const fish = `function __tenantry_complete
    set -l word (commandline --current-token --cut-at-cursor)
    set -l line (commandline --current-process --cut-at-cursor | string collect)
    set -l answer (tenantry __complete -- "$line" 2>/dev/null)
    set -l lead (string match --regex '^(?:.*=)?@?' -- "$word")
    set -l path (string replace --regex '^(?:.*=)?@?' '' -- "$word")
    set -l offers
    switch "$answer[1]"
        case files folders
            # For a command that it does not know, fish completes paths.
            set offers "$lead"(complete --do-complete "__tenantry_paths $path")
            test $answer[1] = files; or set offers (string match -- '*/' $offers)
        case words
            set -l start (string trim --left --chars "'\\"" -- "$word")
            set offers "$start"(string sub --start 2 -- $answer)[2..]
    end
    string join -- \\n $offers
end
complete --command tenantry --no-files --arguments '(__tenantry_complete)'
`;

const scripts = new Map(Object.entries({ bash, zsh, fish }));

export const completionCommand: Define = (command, { stdout }) => {
  command
    .addArgument(new Argument('<shell>', 'The shell').choices([...scripts.keys()]))
    .addHelpText(
      'after',
      examples(
        'tenantry completion bash >> ~/.bashrc',
        'tenantry completion zsh >> ~/.zshrc    # after compinit',
        'tenantry completion fish > ~/.config/fish/completions/tenantry.fish',
      ),
    )
    .action((name) => {
      const script = scripts.get(name);
      if (!script) throw new Failure('usage', `Name one of these shells: ${[...scripts.keys()].join(', ')}.`);
      stdout.write(script);
    });
};
