package memory

import (
	"syscall"
	"unsafe"
)

// AskForHugePages suits a new array that will be written in full: a fault for each small page
// would take longer than the writing. It is a hint, which Linux may refuse, and changes no value.
func AskForHugePages[T any](array []T) {
	const huge = 2 << 20
	start := unsafe.Pointer(unsafe.SliceData(array))
	size, skipped := uintptr(len(array))*unsafe.Sizeof(*new(T)), -uintptr(start)%huge
	if size >= skipped+huge {
		_ = syscall.Madvise(unsafe.Slice((*byte)(start), size)[skipped:][:(size-skipped)/huge*huge], syscall.MADV_HUGEPAGE)
	}
}
