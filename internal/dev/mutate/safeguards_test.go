package main

import "testing"

func TestTheListIsUpToDate(t *testing.T) {
	t.Chdir("../../..")
	for _, s := range safeguards {
		if _, err := writeOverlay(t.TempDir(), s); err != nil {
			t.Errorf("%s: %v", s.name, err)
		}
	}
}
