package daemon

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"agentd/internal/conversation"
	"agentd/internal/conversation/search"
	"agentd/internal/conversation/usage"
	"agentd/rpc"
)

const (
	usualHits, maxHits = 20, 500
	maxQueryBytes      = 4 << 10
	// progressEvery is how often a client that waits for the index hears how far it has come.
	progressEvery = 200 * time.Millisecond
)

func (d *daemon) openIndex() {
	d.index = search.New(d.Paths.SearchIndex, func() ([]conversation.Source, error) { return d.library.Sources("") }, d.Log)
	if cfg, _ := d.settings.current(); !cfg.SearchIndex {
		d.logFailure("deleting the search index", d.index.Remove())
	}
}

func (d *daemon) search(c *call, params rpc.SearchParams) (result rpc.SearchResult, err error) {
	if err := d.checkSearch(params); err != nil {
		return result, err
	}
	d.addClientRoots(c)
	owners, err := d.sessionOwners()
	if err != nil {
		return result, err
	}
	inProject := d.projectFilter(params.Project)
	result, err = d.searchWithProgress(c, search.Query{
		Text: params.Query, Since: params.Since, Limit: cmp.Or(params.Limit, usualHits),
		Keep:   func(kind, cwd string) bool { return (params.Kind == "" || kind == params.Kind) && inProject(cwd) },
		NameOf: func(kind, id string) string { return owners[usage.Session{Kind: kind, ID: id}].name },
	})
	for i := range result.Hits {
		hit := &result.Hits[i]
		if owner := owners[usage.Session{Kind: hit.Kind, ID: hit.SessionID}]; owner.present {
			hit.Agent = owner.name
		} else {
			hit.Agent, hit.FormerName = d.library.NameOf(hit.Kind, hit.SessionID), owner.name
		}
	}
	return result, err
}

func (d *daemon) checkSearch(params rpc.SearchParams) error {
	cfg, err := d.settings.current()
	switch {
	case err != nil:
		return err
	case !cfg.SearchIndex:
		d.logFailure("deleting the search index", d.index.Remove())
		return rpc.Errorf(rpc.CodeRefused, "searchOff", "search needs its index, and %s has search_index = false", d.Paths.Config)
	case len(params.Query) > maxQueryBytes:
		return rpc.Errorf(rpc.CodeInvalidParams, "queryTooLong", "the query is over the limit of 4 KiB; a few of its words are enough")
	case params.Limit < 0 || params.Limit > maxHits:
		return rpc.Errorf(rpc.CodeInvalidParams, "badLimit", "the limit must be from 1 to %d", maxHits)
	case params.Project != "" && !filepath.IsAbs(params.Project):
		return rpc.Errorf(rpc.CodeInvalidParams, "badProject", "the project %.200q is not an absolute path", params.Project)
	}
	var kinds []string
	for _, cli := range d.settings.clis() {
		if cli.Transcripts == nil {
			continue
		}
		if kinds = append(kinds, cli.Kind); params.Kind == "" || params.Kind == cli.Kind {
			return nil
		}
	}
	return rpc.Errorf(rpc.CodeInvalidParams, "badKind", "no kind %.40q keeps transcripts; use one of %s", params.Kind, strings.Join(kinds, ", "))
}

// searchWithProgress returns when its client leaves, while an update of the index goes on.
func (d *daemon) searchWithProgress(c *call, query search.Query) (rpc.SearchResult, error) {
	var result rpc.SearchResult
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer d.survivePanic("a search")
		err = errBug
		result, err = d.index.Search(c.Context, query)
	}()
	for waitFor(c, progressEvery, done, nil) != nil {
		if c.Err() != nil {
			return rpc.SearchResult{}, c.Err()
		}
		if progress := d.index.Progress(); progress.Total > 0 {
			c.Conn.Notify(rpc.MethodSessionIndexProgress, progress)
		}
	}
	return result, err
}

// projectFilter keeps the directories that lie in a folder, or in a worktree of it.
func (d *daemon) projectFilter(folder string) func(cwd string) bool {
	if folder == "" {
		return func(string) bool { return true }
	}
	folder = filepath.Clean(folder)
	resolved, _ := filepath.EvalSymlinks(folder) // The sessions of a folder that has gone are still found.
	inside := func(dir string) bool {
		under := func(root string) bool {
			return root != "" && strings.HasPrefix(dir+"/", strings.TrimSuffix(root, "/")+"/")
		}
		return under(folder) || under(resolved)
	}
	known := map[string]bool{"": false}
	return func(cwd string) bool {
		if _, ok := known[cwd]; !ok {
			known[cwd] = inside(cwd) || inside(d.projectOf(cwd))
		}
		return known[cwd]
	}
}

// projectOf returns a directory's project, or the directory if its disk is slow to say.
func (d *daemon) projectOf(dir string) string {
	placed := rpc.Agent{Cwd: dir}
	d.places.update(&placed)
	return cmp.Or(placed.Project, dir)
}
