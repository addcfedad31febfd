package hosts

import (
	"cmp"
	"slices"
	"strings"

	"agentd/internal/config"
	"agentd/internal/system/script"
	"agentd/rpc"
)

// sshOptions follow the user's, because ssh takes the first value of each. Nobody is
// there to answer a prompt, and a dead network must end the connection.
var sshOptions = []string{
	"-T", "-e", "none", "-o", "BatchMode=yes", "-o", "ConnectTimeout=10", "-o", "ServerAliveInterval=5", "-o", "ServerAliveCountMax=3",
}

// commandOn returns the command that runs agentd with these arguments on a host.
func commandOn(host config.Host, args ...string) []string {
	binary := cmp.Or(host.Agentd, "agentd")
	if host.SSH == "" {
		return slices.Concat(host.Command, []string{binary}, args)
	}
	// ssh gives its command to a shell, which is to expand nothing but the home folder.
	path, inHome := strings.CutPrefix(binary, "~/")
	line := script.Quote(append([]string{path}, args...))
	if inHome {
		line = "~/" + line
	}
	return slices.Concat([]string{"ssh"}, host.SSHArgs, sshOptions, []string{"--", host.SSH, line})
}

// transportEnv keeps what ssh, docker and kubectl need to find their way and their
// credentials, so that nothing else can be forwarded.
func transportEnv(env rpc.Env) []string {
	needed := []string{
		"PATH=", "HOME=", "USER=", "LOGNAME=", "SHELL=", "LANG=", "TMPDIR=", "XDG_", "SSH_AUTH_SOCK=", "KRB5",
		"DOCKER_", "CONTAINER_", "KUBECONFIG=", "AWS_", "AZURE_", "CLOUDSDK_", "GOOGLE_APPLICATION_CREDENTIALS=",
		"HTTP_PROXY=", "HTTPS_PROXY=", "NO_PROXY=",
	}
	return slices.DeleteFunc(env.Pairs(), func(pair string) bool {
		return !slices.ContainsFunc(needed, func(start string) bool { return strings.HasPrefix(strings.ToUpper(pair), start) })
	})
}

// lastWords keeps the end of what a command writes to stderr.
type lastWords struct{ text string }

func (w *lastWords) Write(p []byte) (int, error) {
	const kept = 500
	w.text += string(p)
	w.text = w.text[max(0, len(w.text)-kept):]
	return len(p), nil
}

func (w *lastWords) String() string { return strings.Join(strings.Fields(w.text), " ") }
