# The README's animation. recording_test.go plays it, with the real Claude Code on the scripted model.
Set Shell bash
Set FontFamily "DejaVu Sans Mono"
Set FontSize 14
Set Width 900
Set Height 400
Set LetterSpacing 0
Set LineHeight 1.15
Set Padding 16
Set Framerate 8
Set TypingSpeed 10ms
Set CursorBlink false
Set WaitTimeout 90s
Set WaitPattern /\$$/

Hide
Type `PS1='\[\e[36m\]$\[\e[m\] '; title() { printf '\e[H\e[2J\e[1;33m%s\e[m\n\n' "$1"; }`
Enter
Type "title '1. Queue work for Claude Code, in a worktree of its own'"
Enter
Wait
Show
Sleep 1s
Type "agentd start --worktree login claude"
Enter
Wait
Hide
Type "agentd wait login >/dev/null; printf '\e[A\e[J'"
Enter
Wait
Show
Type `agentd send login "Users see a blank page after logging in. Fix it."`
Enter
Wait
Sleep 500ms
Type `agentd send login "Now add a test for that."`
Enter
Wait
Sleep 1500ms

Hide
Type "agentd wait login --for waiting; title '2. Answer it from any terminal'"
Enter
Wait
Show
Type "agentd questions"
Enter
Wait
Sleep 2s
Type "agentd answer login 2"
Enter
Wait
Sleep 1s

Hide
Type "agentd wait login; title '3. Review what it changed'"
Enter
Wait
Show
Type "agentd diff login -- login.js"
Enter
Wait
Sleep 2s
Type `agentd comment login login.js:2 "Send them to /home."`
Enter
Wait
Sleep 500ms
Type "agentd review login --send"
Enter
Wait
Sleep 1500ms

Hide
Type "agentd wait login; title '4. Undo a turn that you regret'"
Enter
Wait
Show
Type `agentd send login "Tidy up the code." --reply`
Enter
Wait
Sleep 1s
Type "agentd undo login --tell"
Enter
Wait
Sleep 2s

Hide
Type "agentd wait login; title '5. Land the rest on main, if the tests pass'"
Enter
Wait
Show
Type `agentd land login --message "Go to /home after a login" --check "make test"`
Enter
Wait
Sleep 4s
