package claude

import (
	"strings"

	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
)

// bannerModel reads the model beside the logo, for as long as that is on the screen.
func bannerModel(all []screen.Row) string {
	const column = 11
	notLogo := func(r rune) bool { return r != ' ' && (r < '▀' || r > '▟') }
	afterVersion := false
	for y, row := range all {
		if strings.HasPrefix(row.Text, bannerTop) {
			return framedModel(all[y+1:])
		}
		if strings.ContainsFunc(rows.Cut(row, 0, column).Text, notLogo) {
			break
		}
		text := rows.Cut(row, column, len(row.Cells)).Text
		name := modelName(text)
		family, version, _ := strings.Cut(name, " ")
		versioned := family != "" && !hasAnyPrefix(family, "/", "~", ellipsis) && startsWithDigit(version)
		if afterVersion || versioned {
			return name
		}
		afterVersion = strings.HasPrefix(text, bannerVersion)
	}
	return ""
}

// framedModel reads the left half of the framed banner that older versions have.
func framedModel(frame []screen.Row) string {
	for _, row := range frame {
		inside, framed := strings.CutPrefix(row.Text, bannerSide)
		if !framed {
			break
		}
		if left, _, _ := strings.Cut(inside, bannerSide); strings.Contains(left, separator) {
			return modelName(strings.TrimSpace(left))
		}
	}
	return ""
}

func modelName(text string) string {
	name, _, _ := strings.Cut(text, separator)
	name, _, _ = strings.Cut(name, bannerEffort)
	return name
}
