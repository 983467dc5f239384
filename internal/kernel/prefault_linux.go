package kernel

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/golearnelm/elm/parallel"
)

// Prefault has the system map a new array's pages in a few calls, which on a virtual
// machine takes a third of the time of a fault for each, and a quarter of that again
// where it grants huge pages. It changes no value.
func Prefault[T Float](data []T) {
	// A small array is likely to be mapped already, and a large one to be used as a
	// triangle, half of which need never be.
	const least, most = 256 << 10, 32 << 20
	size := len(data) * int(unsafe.Sizeof(T(0)))
	if size < least || size > most {
		return
	}
	start := unsafe.Pointer(&data[0])
	toPage := -uintptr(start) % uintptr(os.Getpagesize())
	pages := unsafe.Slice((*byte)(start), size)[toPage:]
	// A core maps one huge page at a time. The calls are hints, which Linux may refuse.
	const huge = 2 << 20
	before := int(uintptr(unsafe.Pointer(&pages[0])) % huge)
	parallel.For(Blocks(before+len(pages), huge), func(i int) {
		part := pages[max(i*huge-before, 0):min((i+1)*huge-before, len(pages))]
		if len(part) == huge {
			_ = unix.Madvise(part, unix.MADV_HUGEPAGE)
		}
		_ = unix.Madvise(part, unix.MADV_POPULATE_WRITE)
	})
}
