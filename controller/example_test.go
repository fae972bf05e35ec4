package controller_test

import (
	"context"
	"log"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"github.com/trafficshift/trafficshift/controller"
	"github.com/trafficshift/trafficshift/gate"
)

// This runs the Rollouts of a cluster, with a step plugin and a callback for Events.
func ExampleAdd() {
	mgr, err := manager.New(config.GetConfigOrDie(), manager.Options{})
	if err != nil {
		log.Fatal(err)
	}
	err = controller.Add(mgr, controller.Options{
		Plugins: map[string]controller.Plugin{"weekdays": func(_ context.Context, call gate.Call) gate.Verdict {
			if day := call.Now.Weekday(); day == time.Saturday || day == time.Sunday {
				return gate.Verdict{Message: "it is " + day.String(), RetryAfter: time.Hour}
			}
			return gate.Verdict{Outcome: gate.Pass}
		}},
		OnEvent: func(event *corev1.Event) { log.Println(event.InvolvedObject.Name, event.Reason, event.Message) },
	})
	if err != nil {
		log.Fatal(err)
	}
	log.Println(mgr.Start(signals.SetupSignalHandler()))
}
