package opencode

import "testing"

func TestTheListTellsWhenEachSessionChanged(t *testing.T) {
	db := store(t, user(text("hello")), stop)
	exec(t, db, `INSERT INTO session VALUES ('ses_2', 'ses_1', '/demo', 'Survey', 5, 7)`)
	sessions, err := querySessions(db)
	if err != nil || len(sessions) != 2 {
		t.Fatalf("got %+v, %v", sessions, err)
	}
	if first := sessions[0]; first.Title != "" || first.Cwd != "/demo" || !first.LastActivity.Equal(millis(2000)) {
		t.Errorf("the first is %+v, want the time of its last message", first)
	}
	if child := sessions[1]; !child.Sidechain || child.Parent != "ses_1" || !child.LastActivity.Equal(millis(7)) {
		t.Errorf("the subagent's is %+v", child)
	}
	if sessions, err = querySessions(addV2(t, db, promptV2("hello"))); err != nil || len(sessions) != 2 {
		t.Errorf("with a copy in OpenCode 2's tables, got %+v, %v", sessions, err)
	}
}
