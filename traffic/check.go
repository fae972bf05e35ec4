package traffic

import (
	"errors"
	"fmt"
	"slices"
)

// check refuses the omissions and contradictions that would pass for a want and be unsafe.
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
	case want.Aborted && (want.Canary.Weight > 0 || len(want.Routes) > 0):
		return errors.New("traffic: Want.Aborted takes all traffic from the canary, but Want.Canary.Weight or Want.Routes gives it some")
	case want.Aborted && want.Candidate.Hash != "":
		return errors.New("traffic: Want.Aborted has a Candidate; leave that empty")
	case want.Candidate.Hash != "" && want.Candidate.MinReady <= 0 && want.Replicas > 0 && !adopts:
		return errors.New("traffic: Want.Candidate.MinReady is 0, so it could become stable with no ready pod; give the pods that it needs")
	}
	for _, arm := range want.Arms {
		if arm.Weight < 0 || arm.Weight > want.Total {
			return fmt.Errorf("traffic: the weight of arm %s is %d; give 0 to Want.Total, which is %d", arm.Hash, arm.Weight, want.Total)
		}
	}
	if want.Canary.Weight < 0 || want.Canary.Weight > want.Total {
		return fmt.Errorf("traffic: Want.Canary.Weight is %d; give 0 to Want.Total, which is %d", want.Canary.Weight, want.Total)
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
