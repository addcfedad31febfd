package holder

// nudge has nothing to do, since a terminal here holds only about 1 KiB of input at a time.
func (*terminal) nudge() {}
