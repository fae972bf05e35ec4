package controller

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	toolscache "k8s.io/client-go/tools/cache"

	"github.com/trafficshift/trafficshift/patch"
)

const controllerIndex = "controller"

// mirror is the store of a kind's reflectors, which follow one another.
type mirror struct {
	objects toolscache.Indexer
	// keep returns what is stored of an object. It may be given its own result.
	keep func(metav1.Object) metav1.Object
	// listed is called once a list can be read, and then changed for each of its objects.
	listed  func()
	changed func(before, after metav1.Object)
}

func newIndexer() toolscache.Indexer {
	return toolscache.NewIndexer(toolscache.MetaNamespaceKeyFunc, toolscache.Indexers{
		toolscache.NamespaceIndex: toolscache.MetaNamespaceIndexFunc, controllerIndex: controllerOf,
	})
}

func controllerOf(item any) ([]string, error) {
	object := item.(metav1.Object)
	if owner := metav1.GetControllerOfNoCopy(object); owner != nil {
		return []string{object.GetNamespace() + "/" + string(owner.UID)}, nil
	}
	return nil, nil
}

// Transformer is applied to a streamed list as it arrives.
func (m *mirror) Transformer() toolscache.TransformFunc {
	return func(item any) (any, error) { return m.keep(item.(metav1.Object)), nil }
}

func (m *mirror) Add(item any) error { return m.Update(item) }

func (m *mirror) Update(item any) error {
	after := m.keep(item.(metav1.Object))
	before := m.get(toolscache.MetaObjectToName(after))
	err := m.objects.Update(after)
	m.changed(before, after)
	return err
}

func (m *mirror) Delete(item any) error {
	before := m.get(toolscache.MetaObjectToName(item.(metav1.Object)))
	err := m.objects.Delete(item)
	if before != nil {
		m.changed(before, nil)
	}
	return err
}

func (m *mirror) Replace(items []any, version string) error {
	earlier := map[toolscache.ObjectName]metav1.Object{}
	for _, object := range m.all() {
		earlier[toolscache.MetaObjectToName(object)] = object
	}
	for i, item := range items {
		items[i] = m.keep(item.(metav1.Object))
	}
	err := m.objects.Replace(items, version)
	m.listed()
	for _, after := range asObjects(items) {
		name := toolscache.MetaObjectToName(after)
		m.changed(earlier[name], after)
		delete(earlier, name)
	}
	for _, gone := range earlier {
		m.changed(gone, nil)
	}
	return err
}

func (m *mirror) Resync() error { return nil }

func (m *mirror) get(name toolscache.ObjectName) metav1.Object {
	item, _, _ := m.objects.GetByKey(name.String()) // It has no errors.
	object, _ := item.(metav1.Object)
	return object
}

func (m *mirror) all() []metav1.Object { return asObjects(m.objects.List()) }

func (m *mirror) lookUp(q patch.Query) ([]metav1.Object, error) {
	if q.Name != "" {
		if object := m.get(toolscache.NewObjectName(q.Namespace, q.Name)); object != nil {
			return []metav1.Object{object}, nil
		}
		return nil, nil
	}
	if q.Namespace == metav1.NamespaceAll && q.Controller == "" {
		return m.all(), nil
	}
	index, key := toolscache.NamespaceIndex, q.Namespace
	if q.Controller != "" {
		index, key = controllerIndex, q.Namespace+"/"+string(q.Controller)
	}
	items, err := m.objects.ByIndex(index, key)
	return asObjects(items), err
}

func asObjects(items []any) []metav1.Object {
	objects := make([]metav1.Object, len(items))
	for i, item := range items {
		objects[i] = item.(metav1.Object)
	}
	return objects
}
