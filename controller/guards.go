package controller

import (
	"context"
	"maps"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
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
	patch(ctx context.Context, w patch.Write) (version string, err error)
}

// guardRead is one request: for the only object, or for a list that has them all.
type guardRead struct {
	objects []patch.Ref
	isList  bool
}

// readEach returns a read for each guard.
func readEach(guards []patch.Guard) []guardRead {
	reads := make([]guardRead, len(guards))
	for i, guard := range guards {
		reads[i] = guardRead{objects: []patch.Ref{guard.Object}}
	}
	return reads
}

// readByKind lists a kind where that saves reads, the follow-up's included, and the
// namespace has few other objects of it. It asks the cache only how many there are.
func readByKind(p *plan, cached func(patch.Query) ([]metav1.Object, error)) (reads []guardRead) {
	collections := map[patch.Ref][]patch.Guard{}
	for _, guard := range p.Changes.Guards {
		collection := collectionOf(guard.Object)
		collections[collection] = append(collections[collection], guard)
	}
	for collection, guards := range collections {
		saved := len(guards) - 1
		switch kind := kindOf(collection); {
		case kind == podKind:
			saved = 0 // The cache does not have every pod, so it cannot say how many there are.
		case kind == replicaSetKind && p.onlyMovesTraffic():
			saved++ // To pass a step, the follow-up will ask for stable's too.
		}
		if saved > 0 {
			if objects, err := cached(patch.Query{Ref: collection}); err == nil && len(objects) <= objectsPerRead*saved {
				list := guardRead{isList: true}
				for _, guard := range guards {
					list.objects = append(list.objects, guard.Object)
				}
				reads = append(reads, list)
				continue
			}
		}
		reads = append(reads, readEach(guards)...)
	}
	return reads
}

func collectionOf(object patch.Ref) patch.Ref {
	object.Name = ""
	return object
}

// serverView is what the server has said in the course of one plan.
type serverView struct {
	// readAt is when the first guard was asked for.
	readAt time.Time
	// versions has "" for an object that was missing, as a guard does.
	versions map[patch.Ref]string
}

func (v serverView) holds(guard patch.Guard) bool {
	version, known := v.versions[guard.Object]
	return known && version == guard.ResourceVersion
}

// guardAnswers is the patch.Client for one plan, whose guards have been read.
type guardAnswers struct {
	client guardClient

	// mu is for while the guards are being read.
	mu sync.Mutex
	serverView
	// unasked has the error, or nil, of each guard's read, until that is asked for.
	unasked map[patch.Ref]error
}

// readGuards makes the reads side by side, so that the first is no older than
// need be when the writes start.
func readGuards(ctx context.Context, client guardClient, reads []guardRead) *guardAnswers {
	g := &guardAnswers{client: client, serverView: serverView{readAt: time.Now(), versions: map[patch.Ref]string{}}, unasked: map[patch.Ref]error{}}
	workqueue.ParallelizeUntil(ctx, readsAtOnce, len(reads), func(i int) {
		versions, err := reads[i].send(ctx, client)
		g.mu.Lock()
		defer g.mu.Unlock()
		maps.Copy(g.versions, versions)
		for _, object := range reads[i].objects {
			g.unasked[object] = err
		}
	})
	return g
}

// send returns the versions of the read's objects, and of any others in its list.
func (r guardRead) send(ctx context.Context, client guardClient) (map[patch.Ref]string, error) {
	versions := map[patch.Ref]string{}
	for _, object := range r.objects {
		versions[object] = ""
	}
	object := r.objects[0]
	if !r.isList {
		version, err := client.ResourceVersion(ctx, object)
		if err != nil && !apierrors.IsNotFound(err) {
			return nil, err
		}
		versions[object] = version
		return versions, nil
	}
	items, err := client.list(ctx, collectionOf(object))
	if err != nil {
		return nil, err
	}
	for i := range items {
		object.Name = items[i].Name
		versions[object] = items[i].ResourceVersion
	}
	return versions, nil
}

// ResourceVersion implements patch.Client. An answer serves only the first question
// about an object: a later one is about what has happened since.
func (g *guardAnswers) ResourceVersion(ctx context.Context, object patch.Ref) (string, error) {
	if err, ok := g.unasked[object]; ok {
		delete(g.unasked, object)
		return g.versions[object], err
	}
	return g.client.ResourceVersion(ctx, object)
}

// Write implements patch.Client. It notes the versions that a follow-up may rely on.
func (g *guardAnswers) Write(ctx context.Context, w patch.Write) error {
	if !movesTraffic(w) {
		return g.client.Write(ctx, w)
	}
	version, err := g.client.patch(ctx, w)
	if err == nil {
		g.versions[w.Target] = version
	}
	return err
}
