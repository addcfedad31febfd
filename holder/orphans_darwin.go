package holder

// adoptOrphans does nothing: macOS has no subreapers, so stop looks for strays.
func adoptOrphans() {}

// childrenToReap is the pid to wait for.
func childrenToReap(agent int) int { return agent }
