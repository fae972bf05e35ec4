package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/trafficshift/trafficshift/sim/object"
)

// Moment is the cluster's objects from one change until the next.
type Moment struct {
	At    time.Time
	World object.World
	// Changed is the object that was created, updated or deleted.
	Changed object.Key
}

// History is every state that watches have shown, in the simulator's types, so
// that the simulator's conditions can be asked of it. Any goroutine may read an
// object's typed value; only one may use the forms that an object caches.
type History struct {
	mutex   sync.Mutex
	moments []Moment
	err     error
}

// watch follows the simulator's kinds, but for those that have no CRD here.
func watch(ctx context.Context, config *rest.Config, kinds meta.RESTMapper) (*History, error) {
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	h := &History{moments: []Moment{{At: time.Now()}}}
	factory := dynamicinformer.NewDynamicSharedInformerFactory(client, 0)
	for _, t := range object.Types() {
		mapping, err := kinds.RESTMapping(t.GroupKind())
		if meta.IsNoMatchError(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		_, err = factory.ForResource(mapping.Resource).Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{
			AddFunc:    func(item any) { h.store(t.Kind, item.(*unstructured.Unstructured)) },
			UpdateFunc: func(_, item any) { h.store(t.Kind, item.(*unstructured.Unstructured)) },
			DeleteFunc: func(item any) {
				name, err := cache.DeletionHandlingObjectToName(item)
				h.add(object.Key{Kind: t.Kind, Namespace: name.Namespace, Name: name.Name}, nil, err)
			},
		})
		if err != nil {
			return nil, err
		}
	}
	factory.Start(ctx.Done())
	factory.WaitForCacheSync(ctx.Done())
	return h, ctx.Err()
}

func (h *History) store(kind string, u *unstructured.Unstructured) {
	key := object.Key{Kind: kind, Namespace: u.GetNamespace(), Name: u.GetName()}
	o, err := object.Decode(key, object.Marshal(u.Object), nil)
	h.add(key, o, err)
}

// add records a new version of an object or, with nil, its deletion.
func (h *History) add(key object.Key, o *object.Object, err error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if err != nil {
		h.err = errors.Join(h.err, fmt.Errorf("read %s: %w", key, err))
		return
	}
	world := h.moments[len(h.moments)-1].World.Without(key)
	if o != nil {
		world = world.With(o)
	}
	h.moments = append(h.moments, Moment{time.Now(), world, key})
}

// Moments returns the history so far, oldest first. It is never empty.
func (h *History) Moments() []Moment {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return slices.Clip(h.moments)
}

// World returns the objects as they are now.
func (h *History) World() object.World {
	moments := h.Moments()
	return moments[len(moments)-1].World
}

// Err reports the changes that the history lacks.
func (h *History) Err() error {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.err
}
