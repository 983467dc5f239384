// Package design takes encoded rows through a drawn layer, to the problems that
// package optim solves:
//
//	Set → Hidden → Design: H or its Sums → Problem
//
// With a group of several ranks, each passes its own rows, and all get the sums of the whole.
package design
