package conformance

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"agentd/internal/selftest"
	"agentd/internal/system/cliversion"
	"agentd/internal/testrig"
)

var (
	failures    = flag.String("matrix", "", "run TestMatrix, and keep the recordings of its failures in this folder")
	onlyKind    = flag.String("kind", "", "narrow the matrix to this kind")
	onlyVersion = flag.String("version", "", "narrow the matrix to this version")
	patience    = flag.Duration("patience", 0, "how long each wait of the matrix lasts, if not the usual 10s")
)

// wholeMonths is the age up to which a version must pass every check. An older one must be safe.
const wholeMonths = 6

// row is one installed version, and how it did.
type row struct {
	kind, version string
	months        int
	checks        []selftest.Check
}

func TestMatrix(t *testing.T) {
	if *failures == "" {
		t.Skip("make matrix runs this")
	}
	rows := installedVersions(t)
	t.Run("versions", func(t *testing.T) {
		for _, r := range rows {
			t.Run(r.kind+"-"+r.version, func(t *testing.T) {
				t.Parallel()
				r.try(t)
			})
		}
	})
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nKIND\tVERSION\tAGE\tPASSED\tVERDICT\tFAILED\tNOT OFFERED")
	for _, r := range rows {
		offered := r.names(func(c selftest.Check) bool { return !c.NotOffered })
		passed := r.names(func(c selftest.Check) bool { return c.Passed && !c.NotOffered })
		failed := r.names(func(c selftest.Check) bool { return !c.Passed && !c.NotRun })
		if n := len(offered) - len(passed) - len(failed); n > 0 {
			failed = append(failed, fmt.Sprint(n, " not run"))
		}
		fmt.Fprintf(table, "%s\t%s\t%d mo\t%d/%d\t%s\t%s\t%s\n", r.kind, r.version, r.months, len(passed), len(offered), r.verdict(),
			list(failed), list(r.names(func(c selftest.Check) bool { return c.NotOffered })))
	}
	if err := table.Flush(); err != nil {
		t.Error(err)
	}
}

func installedVersions(t *testing.T) (rows []*row) {
	marks, _ := filepath.Glob(filepath.Join(testrig.Matrix(), cmp.Or(*onlyKind, "*")+"-"+cmp.Or(*onlyVersion, "*"), ".released"))
	if len(marks) == 0 {
		t.Fatal("no such version is installed; scripts/matrix installs them")
	}
	for _, mark := range marks {
		date, _ := os.ReadFile(mark)
		released, err := time.Parse(time.DateOnly, strings.TrimSpace(string(date)))
		if err != nil {
			t.Fatalf("%s: %v", mark, err)
		}
		kind, version, _ := strings.Cut(filepath.Base(filepath.Dir(mark)), "-")
		rows = append(rows, &row{kind: kind, version: version, months: int(math.Round(time.Since(released).Hours() / 24 / 30.44))})
	}
	slices.SortFunc(rows, func(a, b *row) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cliversion.Compare(b.version, a.version))
	})
	return rows
}

// try prints each failure as soon as the version is done, since the whole matrix takes long.
func (r *row) try(t *testing.T) {
	options := optionsFor(t, testrig.Version(t, r.kind, r.version))
	options.Keep, options.Mending = filepath.Join(*failures, r.kind+"-"+r.version), true
	options.Patience = *patience
	if err := os.RemoveAll(options.Keep); err != nil {
		t.Fatal(err)
	}
	began := time.Now()
	r.checks = run(t, r.kind, options).Checks
	text := fmt.Sprintf("%s %s: %s in %.0f s\n", r.kind, r.version, r.verdict(), time.Since(began).Seconds())
	for _, check := range r.checks {
		if !check.Passed && !check.NotRun {
			text += fmt.Sprintf("    %s: %s\n", check.Name, check.Why)
		}
	}
	fmt.Print(text)
	if verdict := r.verdict(); verdict == "UNSAFE" || verdict == "safe" && r.months <= wholeMonths {
		t.Errorf("the recordings are in %s", options.Keep)
	}
}

// verdict is "safe" for a version that failed, but in which nothing was typed or run wrongly.
func (r *row) verdict() string {
	switch {
	case len(r.checks) == 0:
		return "not run"
	case len(r.names(func(c selftest.Check) bool { return c.Unsafe })) > 0:
		return "UNSAFE"
	case len(r.names(func(c selftest.Check) bool { return !c.Passed })) > 0:
		return "safe"
	}
	return "whole"
}

func (r *row) names(fits func(selftest.Check) bool) (names []string) {
	for _, check := range r.checks {
		if fits(check) && check.Unsafe {
			names = append(names, check.Name+" (unsafe)")
		} else if fits(check) {
			names = append(names, check.Name)
		}
	}
	return names
}

func list(names []string) string { return cmp.Or(strings.Join(names, ", "), "-") }
