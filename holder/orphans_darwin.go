package holder

// adoptOrphans does nothing: macOS has no subreapers, so stop goes by the terminal's session.
func adoptOrphans() {}

// childrenToReap is the pid to wait for.
func childrenToReap(agent int) int { return agent }
