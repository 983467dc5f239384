// Command gen writes the amd64 assembly of package kernel into the directory
// above it. Each kernel is described once and emitted for AVX2 and AVX-512.
package main

import (
	"go/token"
	"go/types"
	"log"
	"os"
	"path/filepath"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
)

func main() {
	for name, kernels := range map[string]func(*emitter){
		"product":     product,
		"dots":        dots,
		"elementwise": elementwise,
		"move":        moves,
		"solve":       solve,
		"peak":        peak,
	} {
		if err := write(name+"_amd64.s", kernels); err != nil {
			log.Fatalf("%s: %v", name, err)
		}
	}
}

// write emits kernels for every instruction set into one file.
func write(name string, kernels func(*emitter)) error {
	ctx := build.NewContext()
	ctx.ConstraintExpr("!noasm")
	data := &pool{ctx: ctx}
	for _, set := range []isa{avx2, avx512} {
		kernels(&emitter{Context: ctx, isa: set, pool: data})
	}
	file, err := ctx.Result()
	if err != nil {
		return err
	}
	file.Includes = append(file.Includes, "go_asm.h")
	if err := pass.Compile.Execute(file); err != nil {
		return err
	}
	text, err := printer.NewGoAsm(printer.Config{Name: "gen"}).Print(file)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join("..", name), text, 0o644)
}

// function starts the kernel called name plus the instruction set's suffix.
// The signature may point to a Product, whose layout comes from go_asm.h.
func (e *emitter) function(name, signature string) {
	pkg := types.NewPackage("kernel", "kernel")
	product := types.NewTypeName(token.NoPos, pkg, "Product", nil)
	types.NewNamed(product, types.NewStruct(nil, nil), nil)
	pkg.Scope().Insert(product)
	sig, err := gotypes.ParseSignatureInPackage(pkg, signature)
	if err != nil {
		log.Fatalf("%s: %v", name, err)
	}
	e.Function(name + e.suffix)
	e.Attributes(attr.NOSPLIT)
	e.Signature(sig)
}
