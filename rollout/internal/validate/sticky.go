package validate

import (
	"strings"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/routing/sticky"
)

// stickyBy refuses an identifier that is mistyped, or that some requests would
// not be routed by. A switch has every user on one version without it.
func (c *Checker) stickyBy() {
	facts := c.Facts
	text, set := facts.Rollout.Annotations[v1alpha1.StickyByAnnotation]
	if !set {
		return
	}
	if _, err := sticky.Parse(text); err != nil {
		c.Add(sticky.Field, err.Error(), `use "header:NAME" or "cookie:NAME", with the name of one header or cookie`)
	}
	if !facts.Config.Routed() && !facts.Config.Switched {
		c.Add(sticky.Field, "needs a router", c.stickyFix())
	}
	for i := range facts.Config.Routers {
		if r := &facts.Config.Routers[i]; !r.StickyUsers {
			c.Add(sticky.Field, "the router "+r.Key+" cannot keep users on one version by it", c.stickyFix())
		}
	}
}

func (c *Checker) stickyFix() string {
	var able []string
	for _, provider := range c.Facts.Providers {
		if description := provider.Describe(); description.StickyUsers {
			able = append(able, description.Key)
		}
	}
	return "use only " + strings.Join(able, " or ") + ", or remove the annotation"
}
