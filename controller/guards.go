package controller

import (
	"context"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/workqueue"

	"github.com/trafficshift/trafficshift/patch"
)

const (
	// objectsPerRead is how many objects a list may have for each read that it saves.
	objectsPerRead = 4
	// readsAtOnce bounds the requests that one plan's guards have under way.
	readsAtOnce = 4
)

// guardClient is what reads guards from the server.
type guardClient interface {
	patch.Client
	list(ctx context.Context, collection patch.Ref) ([]metav1.PartialObjectMetadata, error)
}

// guardRead is one request: for the only object, or for a list that has them all.
type guardRead []patch.Ref

// readEach returns a read for each guard.
func readEach(guards []patch.Guard) []guardRead {
	reads := make([]guardRead, len(guards))
	for i, guard := range guards {
		reads[i] = guardRead{guard.Object}
	}
	return reads
}

// readByKind joins the guards of a kind, where their namespace has few other
// objects of it. It asks the cache only how many objects a list would have.
func readByKind(guards []patch.Guard, cached func(patch.Query) ([]metav1.Object, error)) (reads []guardRead) {
	collections := map[patch.Ref][]patch.Guard{}
	for _, guard := range guards {
		collection := collectionOf(guard.Object)
		collections[collection] = append(collections[collection], guard)
	}
	for collection, guards := range collections {
		each := readEach(guards)
		// The cache does not have every pod, so it cannot say how many there are.
		if saved := len(guards) - 1; saved > 0 && kindOf(collection) != podKind {
			if objects, err := cached(patch.Query{Ref: collection}); err == nil && len(objects) <= objectsPerRead*saved {
				each = []guardRead{slices.Concat(each...)}
			}
		}
		reads = append(reads, each...)
	}
	return reads
}

func collectionOf(object patch.Ref) patch.Ref {
	object.Name = ""
	return object
}

// guardAnswers is the patch.Client for one plan, whose guards have been read.
type guardAnswers struct {
	patch.Client

	mu sync.Mutex
	// answers has what the server said of each object, until that is asked for.
	answers map[patch.Ref]guardAnswer
}

type guardAnswer struct {
	version string
	err     error
}

// readGuards makes the reads side by side, so that the first is no older than
// need be when the writes start.
func readGuards(ctx context.Context, client guardClient, reads []guardRead) *guardAnswers {
	g := &guardAnswers{Client: client, answers: map[patch.Ref]guardAnswer{}}
	workqueue.ParallelizeUntil(ctx, readsAtOnce, len(reads), func(i int) { g.read(ctx, client, reads[i]) })
	return g
}

func (g *guardAnswers) read(ctx context.Context, client guardClient, objects guardRead) {
	if len(objects) == 1 {
		version, err := client.ResourceVersion(ctx, objects[0])
		g.note(objects[0], version, err)
		return
	}
	items, err := client.list(ctx, collectionOf(objects[0]))
	versions := map[string]string{}
	for i := range items {
		versions[items[i].Name] = items[i].ResourceVersion
	}
	for _, object := range objects {
		g.note(object, versions[object.Name], err) // as in a guard, no version stands for a missing object
	}
}

func (g *guardAnswers) note(object patch.Ref, version string, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.answers[object] = guardAnswer{version, err}
}

// ResourceVersion implements patch.Client. An answer serves only the first question
// about an object: a later one is about what has happened since.
func (g *guardAnswers) ResourceVersion(ctx context.Context, object patch.Ref) (string, error) {
	if answer, ok := g.answers[object]; ok {
		delete(g.answers, object)
		return answer.version, answer.err
	}
	return g.Client.ResourceVersion(ctx, object)
}
