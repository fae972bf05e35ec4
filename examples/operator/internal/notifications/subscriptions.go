package notifications

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/argoproj/notifications-engine/pkg/api"
	"github.com/argoproj/notifications-engine/pkg/services"
	"github.com/argoproj/notifications-engine/pkg/subscriptions"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

const (
	// annotationPrefix begins subscribe.… and subscriptions.
	annotationPrefix = "notifications.argoproj.io/subscri"
	// maxSubscriptions bounds a Rollout's pairs of a trigger and a recipient.
	maxSubscriptions = 1000
)

func hasSubscriptions(ro metav1.Object) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(ro.GetAnnotations())), func(key string) bool { return strings.HasPrefix(key, annotationPrefix) })
}

// hasTooMany counts before the engine multiplies triggers by recipients, which could take all the memory.
func hasTooMany(ro metav1.Object) bool {
	var count int
	for key, text := range ro.GetAnnotations() {
		switch {
		case strings.HasPrefix(key, annotationPrefix+"be."):
			count += 1 + strings.Count(text, ";")
		case strings.HasPrefix(key, annotationPrefix+"ptions"):
			var list []subscriptions.Subscription
			_ = yaml.Unmarshal([]byte(text), &list) // The engine logs that, and uses what is left.
			for _, s := range list {
				for _, to := range s.Destinations {
					count += max(1, len(s.Trigger)) * max(1, len(to.Recipients))
				}
			}
		}
		if count > maxSubscriptions {
			return true
		}
	}
	return false
}

func serves(engine api.API, trigger string, to services.Destination) bool {
	config := engine.GetConfig()
	return config.Triggers[trigger] != nil && config.Services[to.Service] != nil
}

// unserved returns, as "TRIGGER.SERVICE" in quotes, the subscriptions that no configuration serves.
func unserved(ro metav1.Object, engines []api.API) (names []string) {
	for trigger, destinations := range subscriptions.NewAnnotations(ro.GetAnnotations()).GetDestinations(nil, nil) {
		for _, to := range destinations {
			if !slices.ContainsFunc(engines, func(engine api.API) bool { return serves(engine, trigger, to) }) {
				names = append(names, strconv.Quote(trigger+"."+to.Service))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
