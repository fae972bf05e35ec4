package traffic

import (
	"errors"
	"slices"
)

// check refuses the omissions that would pass for a want and be unsafe.
func check(picture *Picture, want *Want) error {
	adopts := slices.ContainsFunc(picture.Revisions, func(r Revision) bool { return r.Hash == want.Stable.Hash && r.Origin == Adopted })
	switch {
	case len(picture.Routers) > 0 && picture.Lanes == nil:
		return errors.New("traffic: Picture.Routers needs Picture.Lanes")
	case len(picture.Routers) > 0 && picture.Switched:
		return errors.New("traffic: Picture.Switched cannot have Picture.Routers")
	case picture.Lanes != nil && want.Stable.Hash == "":
		return errors.New("traffic: Want.Stable.Hash is empty; with no stable revision, give the first one's and set Unpinned")
	case want.Replicas <= 0 && want.Stable.Pods > 0 && !adopts:
		return errors.New("traffic: Want.Replicas is 0, which owes no pods, but Want.Stable has some")
	}
	for _, router := range picture.Routers {
		if router == nil {
			return errors.New("traffic: a router is nil")
		}
		routing := router.Routing()
		if slices.ContainsFunc(routing.Routes, func(route Route) bool { return len(route.Weights) != len(routing.Lanes) }) {
			return errors.New("traffic: a route does not have one weight for each of its router's lanes")
		}
	}
	return nil
}
