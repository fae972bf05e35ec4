// Mutate shows that the tests can fail. It removes each safeguard in turn, in
// an overlay that leaves the checkout as it is, and expects a test to go red.
//
// Run it from the module's root: go run ./internal/dev/mutate [-update] [NAME-PART]...
package main

import (
	"flag"
	"fmt"
	"log"
	"slices"
	"strings"
	"sync"
)

// workers is how many mutants are built at once. One alone leaves a core idle
// while it links.
const workers = 2

func main() {
	update := flag.Bool("update", false, "record in "+catchersFile+" which test goes red for each safeguard")
	flag.Parse()
	known, err := readCatchers()
	if err != nil {
		log.Fatal(err)
	}
	chosen := make(chan safeguard, len(safeguards))
	for _, s := range safeguards {
		if flag.NArg() == 0 || slices.ContainsFunc(flag.Args(), func(part string) bool { return strings.Contains(s.name, part) }) {
			chosen <- s
		}
	}
	close(chosen)

	var running sync.WaitGroup
	var mu sync.Mutex
	found, missed := catchers{}, 0
	for range workers {
		running.Go(func() {
			for s := range chosen {
				caught, err := remove(s, known[s.name])
				mu.Lock()
				if err != nil {
					missed++
					fmt.Printf("%-68s NOT CAUGHT: %v\n", s.name, err)
				} else {
					found[s.name] = caught
					fmt.Printf("%-68s %s\n", s.name, caught.test)
				}
				mu.Unlock()
			}
		})
	}
	running.Wait()
	if *update {
		if err := known.with(found).write(); err != nil {
			log.Fatal(err)
		}
	}
	if missed > 0 {
		log.Fatalf("%d safeguards can be removed with no test going red", missed)
	}
}
