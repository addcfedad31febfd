package main

import "testing"

func TestANamedCommandIsMadeAlone(t *testing.T) {
	for _, group := range groups {
		for _, command := range group.commands {
			made := rootCommand([]string{command.name, "api"}).Commands()
			if len(made) != 1 || made[0].Name() != command.name {
				t.Errorf("agentd %s made %d commands, the first being %s", command.name, len(made), made[0].Name())
			}
		}
	}
}

func TestACommandIsFoundByAnAliasOrAfterAFlag(t *testing.T) {
	for _, args := range [][]string{{"ls"}, {"--json", "list"}} {
		if found, _, err := rootCommand(args).Find(args); err != nil || found.Name() != "list" {
			t.Errorf("agentd %v found %s, %v", args, found.Name(), err)
		}
	}
}
