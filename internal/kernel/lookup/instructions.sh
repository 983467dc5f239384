#!/bin/sh
# Counts the instructions that each kernel executes in one turn of BenchmarkStep, from
# qemu-user's log of single steps. It takes about two minutes.
set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# count takes a title, a GOARCH, qemu's name for it, and build tags.
count() {
	echo "$1"
	GOARCH=$2 go test -c -tags "$4" -o "$work/test"
	# The addresses of the package's code, less the benchmark's preparations.
	ranges=$(go tool nm -size "$work/test" | awk '$3 ~ /[Tt]/ && $4 ~ /lookup\./ &&
		$4 !~ /random|Aligned|Append|Pick|BenchmarkStep$/ { printf "%s0x%s+%d", comma, $1, $2; comma = "," }')
	for step in Forward Dots Backward Descend Tabulate Blend Count Activate; do
		printf '  %-9s' $step
		QEMU_SINGLESTEP=1 QEMU_ONE_INSN_PER_TB=1 "qemu-$3" -cpu max -d exec,nochain -dfilter "$ranges" \
			"$work/test" -test.run '^$' -test.bench Step/$step -test.benchtime 1x 2>&1 | grep -c '^Trace'
	done
}

count "Plain Go on arm64" arm64 aarch64 noasm
count NEON arm64 aarch64 ""
count AVX2 amd64 x86_64 ""
