package istiod_test

import (
	"log"

	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/trafficshift/trafficshift/controller"
	"github.com/trafficshift/trafficshift/controller/istiod"
)

func ExampleNew() {
	mgr, err := manager.New(config.GetConfigOrDie(), manager.Options{})
	if err != nil {
		log.Fatal(err)
	}
	source, err := istiod.New(mgr.GetConfig(), "istio-system")
	if err != nil {
		log.Fatal(err)
	}
	if err := controller.Add(mgr, controller.Options{SignSources: []controller.SignSource{source}}); err != nil {
		log.Fatal(err)
	}
}
