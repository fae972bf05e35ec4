package sigv4_test

import (
	"log"

	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/trafficshift/trafficshift/controller"
	"github.com/trafficshift/trafficshift/controller/sigv4"
)

func ExampleNew() {
	mgr, err := manager.New(config.GetConfigOrDie(), manager.Options{})
	if err == nil {
		err = controller.Add(mgr, controller.Options{SigV4: sigv4.New()})
	}
	if err != nil {
		log.Fatal(err)
	}
}
