package rollout

// side is one of the two ping-pong Services.
type side string

const (
	ping side = "ping"
	pong side = "pong"
)

func (s side) other() side {
	if s == ping {
		return pong
	}
	return ping
}

// stableSide returns the stable side according to the stored status. The first
// revision takes ping, whether it starts as stable or as a workload's canary.
func (o *observed) stableSide() side {
	stored := side(o.Status.Canary.StablePingPong)
	if stored == ping || stored == "" && o.byHash(o.Status.StableRS) == nil && !o.workload.hasPods() {
		return ping
	}
	return pong
}

func (o *observed) serviceOf(s side) string {
	switch pair := o.canary.PingPong; {
	case pair == nil:
		return ""
	case s == ping:
		return pair.PingService
	default:
		return pair.PongService
	}
}

// currentSide returns the side that the current revision's pods belong on.
func (p *position) currentSide() side {
	if p.updating() && !p.firstDeploy() {
		return p.side.other()
	}
	return p.side
}
