package heap

import "syscall"

// askForHugePages is a hint, which Linux may refuse.
func askForHugePages(memory []byte) { _ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) }
