package platform

func spelling(dir string) string { return dir }
