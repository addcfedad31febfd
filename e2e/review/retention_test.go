package review_test

import (
	"database/sql"
	"fmt"
	"testing"
	"time"

	"agentd/internal/system/home"
)

func (p project) refs() string { return p.sh("git for-each-ref refs/agentd | wc -l") }

func TestARemovedAgentsRefsStayForAWeek(t *testing.T) {
	p := newProject(t)
	old, recent := p.start("old"), p.start("recent")
	p.turn(old, "echo one > one")
	p.turn(recent, "echo two > two")
	p.Run("rm", "old", "recent")
	p.RestartDaemon()
	p.KillDaemon()
	p.want("the refs", p.refs(), 2)

	db, err := sql.Open("sqlite", home.In(p.AgentdHome).Store)
	if err != nil {
		t.Fatal(err)
	}
	for id, days := range map[string]int{old.ID: 8, recent.ID: 6} {
		if _, err := db.Exec("UPDATE checkpoints SET removed_at = ? WHERE agent_id = ?", time.Now().AddDate(0, 0, -days).UnixMicro(), id); err != nil {
			t.Fatal(err)
		}
	}
	p.want("closing the store", db.Close(), nil)
	p.Daemon()
	p.Eventually("a ref to go", func() bool { return p.refs() == "1" })
	p.want("what is kept", p.sh("git show refs/agentd/agents/"+recent.ID+"/turn/1:two"), "two")
}

func TestOnlyTheLatestTurnsKeepTheirCheckpoints(t *testing.T) {
	leaveToSoak(t)
	p := newProject(t)
	api := p.start("api")
	for n := range 203 {
		p.WriteFile("mine", fmt.Sprintln(n))
		p.turn(api, "echo x >> numbers")
	}
	p.Eventually("the oldest refs to go", func() bool { return p.refs() == "200" })
	p.refuses(5, "only the latest 200 turns", "diff", "api", "--turn", "3")
	p.wantFiles(p.diff("api", "--turn", "4"), "modified numbers +1 -0")
	diff := p.diff("api")
	p.wantFiles(diff, "modified numbers +200 -0")
	p.wantText(diff.Notes[0], "begins at turn 4")
}
