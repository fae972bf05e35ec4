package kubelet

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
)

// flakySuffix ends the images whose pods are ready, and fail every tenth request.
const flakySuffix = "-flaky"

// counts are the HTTP requests that a pod has had while it was up.
type counts struct{ all, failed atomic.Int64 }

// serveCounted counts a request. It answers those for /metrics and those that a
// flaky pod fails, and reports whether it has.
func (s *server) serveCounted(w http.ResponseWriter, r *http.Request) (answered bool) {
	if r.URL.Path == "/metrics" {
		fmt.Fprintf(w, "# TYPE requests_total counter\nrequests_total %d\n# TYPE failures_total counter\nfailures_total %d\n", s.counts.all.Load(), s.counts.failed.Load())
		return true
	}
	if !s.up.Load() || s.counts.all.Add(1)%10 != 0 || !strings.HasSuffix(s.version, flakySuffix) {
		return false
	}
	s.counts.failed.Add(1)
	http.Error(w, s.version+" fails every tenth request", http.StatusInternalServerError)
	return true
}
