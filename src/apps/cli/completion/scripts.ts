// Each script passes the words so far to `paddock __complete`. Its first line of output is `words`, `files` or
// `folders`, and each other line is a candidate, a tab and a description. No script evaluates a candidate.

const bash = String.raw`_paddock() {
  local kind word about words=() typed=$2
  # Bash splits --agent=codex into three words.
  for word in "@{COMP_WORDS[@]:1:COMP_CWORD-1}"; do [[ $word == = ]] || words+=("$word"); done
  COMPREPLY=()
  {
    read -r kind
    while IFS=$'\t' read -r word about; do
      if [[ @{COMP_WORDS[COMP_CWORD]} != [\'\"]* ]]; then printf -v word %q "$word"
      elif [[ $word == *[\'\"\$\\!$'\x60']* ]]; then continue
      fi
      COMPREPLY+=("$word")
    done
  } < <(paddock __complete -- "@{words[@]}" "@{typed//\\/}" 2>/dev/null)
  case $kind in
    files) compopt -o default 2>/dev/null ;;
    folders) compopt -o dirnames 2>/dev/null ;;
  esac
}
complete -F _paddock paddock`;

const zsh = String.raw`_paddock() {
  local -a lines candidates
  local line
  lines=("@{(@f)$(paddock __complete -- "@{(@Q)words[2,CURRENT-1]}" "@{(Q)PREFIX}" 2>/dev/null)}")
  compset -P 1 '--[^=]#='
  case $lines[1] in
    files) _files ;;
    folders) _files -/ ;;
    words)
      for line in "@{(@)lines[2,-1]}"; do
        candidates+=("@{@{@{line%%$'\t'*}//\\/\\\\}//:/\\:}:@{line#*$'\t'}")
      done
      _describe paddock candidates ;;
  esac
}
compdef _paddock paddock`;

const fish = String.raw`function __paddock_complete
  set -l typed (commandline -ct)
  set -l option (string match -r -- '^--[^=]+=' "$typed"; or echo '')
  set -l value (string replace -r -- '^--[^=]+=' '' "$typed")
  set -l plain (string unescape -- "$typed")
  set -l lines (paddock __complete -- (commandline -opc)[2..] "$plain" 2>/dev/null)
  switch "$lines[1]"
    case files
      string join \n -- $option(__fish_complete_path "$value")
    case folders
      string join \n -- $option(__fish_complete_directories "$value")
    case words
      string join \n -- $option$lines[2..]
  end
end
complete -c paddock -f -a '(__paddock_complete)'`;

/** A raw template cannot hold a shell's dollar and brace, so they are written `@{`. */
const expansions = (script: string) => script.replaceAll('@{', () => '${');

export const SCRIPTS = { bash: expansions(bash), zsh: expansions(zsh), fish };
