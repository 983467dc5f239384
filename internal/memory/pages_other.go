//go:build !linux

package memory

// AskForHugePages does nothing on this system.
func AskForHugePages[T any]([]T) {}
