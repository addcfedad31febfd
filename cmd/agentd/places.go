package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/spf13/cobra"

	"agentd/rpc"
)

// parsePlace reads PATH:LINE or PATH:LINE-LINE. The path may hold colons too.
func parsePlace(text string) (rpc.CommentParams, error) {
	place := regexp.MustCompile(`(?s)^(.+):(\d{1,9})(?:-(\d{1,9}))?$`).FindStringSubmatch(text)
	if place == nil {
		return rpc.CommentParams{}, usageError("%.200q is no place; write PATH:LINE or PATH:LINE-LINE, as in src/pay.go:40-44", text)
	}
	params := rpc.CommentParams{Path: place[1]}
	params.Line, _ = strconv.Atoi(place[2])
	if params.EndLine, _ = strconv.Atoi(place[3]); place[3] != "" && params.EndLine < params.Line {
		return rpc.CommentParams{}, usageError("%.200q ends before it starts", text)
	}
	return params, nil
}

// pathsInWorkTree reads paths as git would in a folder of the agent's work tree. Anywhere else, and
// where only the root has such a file, they stay as they are: from the root, as agentd prints them.
func pathsInWorkTree(cmd *cobra.Command, name string, paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	agent, err := callDaemon[rpc.Agent](cmd, rpc.MethodAgentGet, rpc.AgentParams{Agent: name})
	if err != nil {
		return nil, err
	}
	here, _ := os.Getwd()
	here, _ = filepath.EvalSymlinks(here)
	folder, _ := filepath.Rel(agent.Checkout, here)
	exists := func(path string) bool {
		_, err := os.Lstat(filepath.Join(agent.Checkout, path))
		return err == nil
	}
	var found []string
	for _, path := range paths {
		if err := checkText(path); err != nil || path == "" {
			return nil, usageError("the path %.200q is empty or not UTF-8", path)
		}
		if near := filepath.Join(folder, path); agent.Host == "" && filepath.IsLocal(folder) && !filepath.IsAbs(path) && (exists(near) || !filepath.IsLocal(path) || !exists(path)) {
			path = near
		}
		found = append(found, path)
	}
	return found, nil
}
