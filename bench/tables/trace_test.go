package main

import "testing"

// Goroutine 1 works from 100 to 200. Goroutine 7 works from 120 to 160, and then polls until 190.
const someEvents = `M=5 P=0 G=-1 StateTransition Time=100 GoID=1 Undetermined->Running Reason=""
M=6 P=1 G=-1 StateTransition Time=110 ProcID=1 Idle->Running Reason=""
M=6 P=1 G=-1 StateTransition Time=120 GoID=7 Runnable->Running Reason=""
M=6 P=1 G=7 RegionBegin Time=160 Task=0 Type="parallel: idle"
M=6 P=1 G=7 RegionEnd Time=190 Task=0 Type="parallel: idle"
M=6 P=1 G=7 StateTransition Time=190 GoID=7 Running->NotExist Reason=""
M=5 P=0 G=1 StateTransition Time=200 GoID=1 Running->Waiting Reason="chan receive"
`

func TestPollingIsNoWork(t *testing.T) {
	if got, want := serialShare([]byte(someEvents)), 60.0/140; got != want {
		t.Errorf("the serial share is %v, want %v", got, want)
	}
}

func FuzzSerialShare(f *testing.F) {
	f.Add([]byte(someEvents))
	f.Fuzz(func(t *testing.T, events []byte) {
		if share := serialShare(events); !(0 <= share && share <= 1) {
			t.Errorf("the serial share is %v", share)
		}
	})
}
