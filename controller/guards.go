package controller

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/patch"
)

// objectsPerRead is how many objects a list may have for each read that it saves.
const objectsPerRead = 4

// guardLister is the patch.Client for one plan that reads several guards with
// one list, where their namespace has few other objects of the kind.
type guardLister struct {
	patch.Client
	list listFunc
	// unlisted has the guarded objects of the collections that are still to be listed.
	unlisted map[patch.Ref][]patch.Ref
	// listed has the versions that a list has shown, until each is asked for.
	listed map[patch.Ref]string
}

type listFunc func(ctx context.Context, collection patch.Ref) ([]metav1.PartialObjectMetadata, error)

// newGuardLister asks the cache only how many objects a list would have.
func newGuardLister(client patch.Client, list listFunc, guards []patch.Guard, cached func(patch.Query) ([]metav1.Object, error)) *guardLister {
	collections := map[patch.Ref][]patch.Ref{}
	for _, guard := range guards {
		// The cache does not have every pod, so it cannot say how many there are.
		if collection := collectionOf(guard.Object); kindOf(collection) != podKind {
			collections[collection] = append(collections[collection], guard.Object)
		}
	}
	for collection, guarded := range collections {
		if saved := len(guarded) - 1; saved == 0 {
			delete(collections, collection)
		} else if objects, err := cached(patch.Query{Ref: collection}); err != nil || len(objects) > objectsPerRead*saved {
			delete(collections, collection)
		}
	}
	return &guardLister{Client: client, list: list, unlisted: collections, listed: map[patch.Ref]string{}}
}

func collectionOf(object patch.Ref) patch.Ref {
	object.Name = ""
	return object
}

// ResourceVersion implements patch.Client. A list answers only the first question
// about an object: a later one is about what has happened since.
func (g *guardLister) ResourceVersion(ctx context.Context, object patch.Ref) (string, error) {
	if collection := collectionOf(object); g.unlisted[collection] != nil {
		items, err := g.list(ctx, collection)
		if err != nil {
			return "", err
		}
		versions := map[string]string{}
		for i := range items {
			versions[items[i].Name] = items[i].ResourceVersion
		}
		for _, guarded := range g.unlisted[collection] {
			g.listed[guarded] = versions[guarded.Name] // as in a guard, none stands for a missing object
		}
		delete(g.unlisted, collection)
	}
	if version, ok := g.listed[object]; ok {
		delete(g.listed, object)
		return version, nil
	}
	return g.Client.ResourceVersion(ctx, object)
}
