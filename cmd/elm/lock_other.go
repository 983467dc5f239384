//go:build !(linux || darwin || freebsd || netbsd || openbsd)

package main

func tryLock(path string) (unlock func(), err error) { return lockBeside(path) }
