package claude

import (
	"slices"
	"strings"
)

// argument is one flag with its values, or one word that belongs to no flag.
type argument struct {
	// flag is empty for the prompt or a subcommand.
	flag, value string
	words       []string
}

// Any other flag takes one value, if one follows.
const (
	bareFlags = ` --allow-account-switch --allow-dangerously-skip-permissions --ax-screen-reader --bg --background --bare --brief
		--chrome -c --continue --dangerously-skip-permissions --desktop --disable-slash-commands
		--exclude-dynamic-system-prompt-sections --fork-session --forward-subagent-text -h --help --ide --include-hook-events
		--include-partial-messages --no-chrome --no-session-persistence -p --print --replay-user-messages --restricted
		--safe-mode --strict-mcp-config --tmux --verbose -v --version`
	listFlags = `--add-dir --allowedTools --allowed-tools --betas --disallowedTools --disallowed-tools --file --mcp-config --tools`
	// textFlags take their value even if it starts with a dash.
	textFlags   = `--append-system-prompt --system-prompt -n --name`
	subcommands = `accept-program agents attach auth auto-mode config doctor gateway import install kill logs mcp plugin plugins
		purge remote-control respawn rm setup-token stop ultrareview update upgrade`
)

func among(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

type arguments []argument

func parseArguments(words []string) (parsed arguments) {
	for words = slices.Clone(words); len(words) > 0; {
		word := words[0]
		if len(word) > 2 && word[0] == '-' && word[1] != '-' {
			// Short flags may run together, or into their value: -cp, -rID.
			if rest := word[2:]; among(bareFlags, word[:2]) {
				words = slices.Replace(words, 0, 1, word[:2], "-"+rest)
			} else {
				words = slices.Replace(words, 0, 1, word[:2], rest)
			}
			continue
		}
		var arg argument
		n := 1
		switch flag, value, joined := strings.Cut(word, "="); {
		case word == "--":
			arg.flag, n = word, len(words)
		case !strings.HasPrefix(word, "-"):
			arg.value = word
		case joined || among(bareFlags, flag):
			arg.flag, arg.value = flag, value
		default:
			arg.flag = flag
			for n < len(words) && (n == 1 || among(listFlags, flag)) && (words[n] == "" || words[n][0] != '-' || among(textFlags, flag)) {
				arg.value, n = words[n], n+1
			}
		}
		arg.words, words = words[:n], words[n:]
		parsed = append(parsed, arg)
	}
	return parsed
}

// last returns the value of the last of these flags, which is the one that counts.
func (args arguments) last(flags string) (value string, given bool) {
	for _, arg := range slices.Backward(args) {
		if among(flags, arg.flag) {
			return arg.value, true
		}
	}
	return "", false
}

func (args arguments) has(flags string) bool {
	_, given := args.last(flags)
	return given
}

// with sets a flag. It goes last, where it cannot take the prompt for a value, but before any "--".
func (args arguments) with(flag, value string) arguments {
	args = slices.DeleteFunc(args, func(arg argument) bool { return arg.flag == flag })
	end := len(args)
	if args.has("--") {
		end--
	}
	return slices.Insert(args, end, argument{flag: flag, value: value, words: []string{flag, value}})
}

// interactive reports whether the arguments start a conversation in this terminal.
func (args arguments) interactive() bool {
	first := slices.IndexFunc(args, func(arg argument) bool { return arg.flag == "" })
	return (first < 0 || !among(subcommands, args[first].value)) &&
		!args.has("-p --print -h --help -v --version --bg --background --cloud --desktop --environment")
}

func (args arguments) words() (all []string) {
	for _, arg := range args {
		all = append(all, arg.words...)
	}
	return all
}
