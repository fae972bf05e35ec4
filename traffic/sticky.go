package traffic

// The clients of a sticky route stay with a lane for as long as the route names
// it, so a lane at weight 0 keeps a ready pod.
//
// Most lanes can be repointed at ready pods with those clients on them, and
// count as having a route of their own. A target group cannot: its new pods
// would have to register first. So the route drops it, which sends its clients
// by the weights again, and names it anew once it has been repointed.

// mustDrop reports whether a target group has to lose its sticky clients,
// because its pods are about to change or to go.
func (p *planner) mustDrop(i int) bool {
	l, selected, pin := &p.lanes[i], p.selects[i], p.pin(i)
	owner, _ := p.owner(l)
	switch {
	case l.Role.IsArm():
		return owner == nothing
	case pin == selected:
		return owner == nothing && !isStable(l) && selected != p.stablePin() && selected != p.stable
	case pin != everything && p.available(pin) == 0 && p.want.Replicas > 0:
		return pin == owner && l.leadsPods()
	}
	// Pinning and unpinning leave a group some of its registered pods.
	return selected != everything && p.behind(i) > 0 && (pin != everything || !isStable(l))
}

// dropSticky takes a target group without weight out of a sticky route, or
// keeps it out. It reports whether that has decided the lane's naming.
func (s *shift) dropSticky(k int) bool {
	r := s.live.router
	i := r.lanes[k]
	l, dead := &s.lanes[i], s.behind(i) == 0
	if !s.live.route.Sticky || !r.TargetGroups || s.next[k] > 0 || l.Missing || sum(s.next) == 0 {
		return false
	}
	owner, _ := s.owner(l)
	switch drop := s.mustDrop(i) || dead && s.live.weights[k] > 0 && !isStable(l); {
	case !drop:
		// A group that is named again too soon is the old one, clients and all.
		return s.next[k] == Unnamed && dead && !s.settled(s.routesSettleAt(), l.action("naming "+l.ID.String()))
	case s.next[k] == Unnamed, s.unread != "" && !s.want.Aborted:
	case !dead && !isStable(l) && owner == nothing && s.loses(s.with(s.next)):
		s.hold(l.action("dropping "+l.ID.String()), "its sticky clients would reach no ready pod; continues when "+s.revisions[s.stable].Name+" has one")
	default:
		s.next[k] = Unnamed
	}
	return true
}

// keepsStickyClients reports whether the stable revision needs a pod though it
// may have no weight. Its lane stays named, so that an abort can use it.
func (p *planner) keepsStickyClients() bool {
	for i := range p.lanes {
		if l := &p.lanes[i]; isStable(l) && l.routed && (l.sticky || l.unmanaged) && p.selects[i] == p.stable {
			return true
		}
	}
	return false
}
