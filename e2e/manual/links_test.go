package manual_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	link     = regexp.MustCompile(`\]\(([^):\s]+)\)`)
	heading  = regexp.MustCompile(`(?m)^#+ (.*)$`)
	unlinked = regexp.MustCompile(`[^\pL\pN _-]`)
)

// prose returns a page without its blocks of code.
func prose(t *testing.T, path string) string {
	page, err := os.ReadFile(path)
	if err != nil {
		t.Error(err)
	}
	return fence.ReplaceAllString(string(page), "")
}

// anchors returns the names that GitHub gives to a page's headings.
func anchors(page string) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(unlinked.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

func TestEveryLinkLeadsSomewhereAndTheReadmeListsEveryPage(t *testing.T) {
	const readme = "../../README.md"
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range pages {
		if !strings.Contains(prose(t, readme), "(docs/"+filepath.Base(page)+")") {
			t.Errorf("the README does not list %s", filepath.Base(page))
		}
	}
	for _, page := range append(pages, readme) {
		for _, match := range link.FindAllStringSubmatch(prose(t, page), -1) {
			file, anchor, _ := strings.Cut(match[1], "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if text := prose(t, target); anchor != "" && !slices.Contains(anchors(text), anchor) {
				t.Errorf("%s links to %s, and there is no such heading", filepath.Base(page), match[1])
			}
		}
	}
}
