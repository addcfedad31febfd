// Package neovim holds the Neovim plugin, so that the binary can install it.
package neovim

import "embed"

// Plugin is the folder to put on Neovim's runtime path.
//
//go:embed doc lua plugin
var Plugin embed.FS
