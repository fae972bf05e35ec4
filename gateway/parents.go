package gateway

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/internal/routing/gatewayapi"
	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
)

// mirrorsAnnotation, set to "true" on a route, says that its gateways can mirror.
const mirrorsAnnotation = "trafficshift/gateway-mirrors"

// mirrorFeature is how a GatewayClass says the same.
const mirrorFeature = "HTTPRouteRequestMirror"

// parent is a Gateway or, in a mesh, a Service. Its section and port, if set, pick listeners.
type parent struct {
	kind, namespace, name string
	section               string
	port                  int64
}

func (p parent) String() string { return p.kind + " " + p.namespace + "/" + p.name }

func (p parent) isGateway() bool { return p.kind == gatewayapi.Gateway.Name() && p.name != "" }

func (rt *route) parents() (parents []parent) {
	for _, item := range jsontree.List(rt.spec()["parentRefs"]) {
		parents = append(parents, rt.parentOf(item))
	}
	return parents
}

func (rt *route) parentOf(parentRef any) parent {
	ref := jsontree.Object(parentRef)
	return parent{
		kind: cmp.Or(jsontree.Text(ref["kind"]), gatewayapi.Gateway.Name()), namespace: cmp.Or(jsontree.Text(ref["namespace"]), rt.object.GetNamespace()),
		name: jsontree.Text(ref["name"]), section: jsontree.Text(ref["sectionName"]), port: jsontree.Number(ref["port"]),
	}
}

// parentNeeds returns the queries for a route's Gateways and then for their classes.
func (rt *route) parentNeeds(objects router.Objects) (queries []patch.Query) {
	for _, p := range rt.parents() {
		if !p.isGateway() {
			continue
		}
		queries = append(queries, patch.Query{Ref: gatewayapi.Gateway.Named(p.namespace, p.name), Optional: true})
		if class := p.className(objects); class != "" {
			queries = append(queries, patch.Query{Ref: gatewayapi.GatewayClass.Named("", class), Optional: true})
		}
	}
	return queries
}

// gateway returns the parent's spec, or nil.
func (p parent) gateway(objects router.Objects) jsontree.Tree {
	if !p.isGateway() {
		return nil
	}
	return jsontree.Object(treeOf(objects, gatewayapi.Gateway.Named(p.namespace, p.name))["spec"])
}

func (p parent) className(objects router.Objects) string {
	return jsontree.Text(p.gateway(objects)["gatewayClassName"])
}

// class returns the parent's GatewayClass, or nil.
func (p parent) class(objects router.Objects) jsontree.Tree {
	return treeOf(objects, gatewayapi.GatewayClass.Named("", p.className(objects)))
}

func treeOf(objects router.Objects, ref patch.Ref) jsontree.Tree {
	if object := jsontree.Unstructured(objects.Get(ref)); object != nil {
		return object.Object
	}
	return nil
}

// isUnread reports whether the reader was refused what may be there.
func isUnread(objects router.Objects, ref patch.Ref) bool {
	partial, ok := objects.(router.PartialObjects)
	return ok && partial.Unread(ref)
}

// controllers returns the names of those that have written the route's status.
func (rt *route) controllers() (names []string) {
	for _, entry := range jsontree.List(jsontree.Object(rt.object.Object["status"])["parents"]) {
		names = append(names, jsontree.Text(jsontree.Object(entry)["controllerName"]))
	}
	return names
}

// servers returns the controllers that are known to serve the route. It asks the
// route's status too, as its Gateways may not be ours to read.
func (rt *route) servers(objects router.Objects) []string {
	names := rt.controllers()
	for _, p := range rt.parents() {
		if name := jsontree.Text(jsontree.Object(p.class(objects)["spec"])["controllerName"]); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func (rt *route) isServedBy(controller string, objects router.Objects) bool {
	return slices.ContainsFunc(rt.servers(objects), func(name string) bool { return strings.HasPrefix(name, controller) })
}

// checkMirrors refuses a mirror unless every gateway of the route is known to have
// them. One without may fail each request that the rule matches, and report nothing.
func (rt *route) checkMirrors(objects router.Objects) *obstacle {
	if rt.annotations[mirrorsAnnotation] == "true" {
		return nil
	}
	refuse := func(why string) *obstacle {
		return &obstacle{
			why + ", and a gateway that cannot mirror fails the requests that it should copy",
			fmt.Sprintf(`remove the step or, if you know that mirrors work there, annotate the route with %s: "true"`, mirrorsAnnotation),
		}
	}
	parents, served := rt.parents(), len(rt.controllers()) > 0
	if len(parents) == 0 && served {
		return refuse("it names no Gateway")
	}
	for _, p := range parents {
		switch class := p.class(objects); {
		case !p.isGateway():
			return refuse(fmt.Sprintf("its parent %s has no GatewayClass to list %s", p, mirrorFeature))
		case p.gateway(objects) == nil:
			// A Gateway that does not exist has no requests to fail.
			if served || isUnread(objects, gatewayapi.Gateway.Named(p.namespace, p.name)) {
				return refuse(fmt.Sprintf("%s cannot be read, so it is not known whether its class lists %s", p, mirrorFeature))
			}
		case class == nil:
			return refuse(fmt.Sprintf("GatewayClass %q cannot be read, so it is not known whether it lists %s", p.className(objects), mirrorFeature))
		case !listsFeature(class, mirrorFeature):
			return refuse(fmt.Sprintf("GatewayClass %q does not list %s in status.supportedFeatures", p.className(objects), mirrorFeature))
		}
	}
	return nil
}

func listsFeature(class jsontree.Tree, name string) bool {
	return slices.ContainsFunc(jsontree.List(jsontree.Object(class["status"])["supportedFeatures"]), func(feature any) bool {
		// Before Gateway API 1.2 an entry is the bare name.
		return cmp.Or(jsontree.Text(feature), jsontree.Text(jsontree.Object(feature)["name"])) == name
	})
}
