package controller

import (
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/trafficshift/trafficshift/internal/kube/bounded"
)

// maxNesting is where JSON is cut off. The server stores objects that are too deep
// for Go to decode a list of them. What is cut is still past bounded.MaxDepth, and so is refused.
const maxNesting = 10 * bounded.MaxDepth

// answerReader reads the answers to one kind's lists and watches, which come one at a time.
type answerReader struct {
	next http.RoundTripper
	// last is nil while no answer is being read or handled.
	last atomic.Pointer[answer]
}

// through returns a client whose answers go through r.
func (r *answerReader) through(client *http.Client) *http.Client {
	own := *client
	r.next, own.Transport = transportOf(client), r
	return &own
}

func (r *answerReader) RoundTrip(request *http.Request) (*http.Response, error) {
	r.end()
	response, err := r.next.RoundTrip(request)
	if err == nil {
		body := &answer{ReadCloser: response.Body, isJSON: strings.HasPrefix(response.Header.Get("Content-Type"), runtime.ContentTypeJSON)}
		response.Body = body
		r.last.Store(body)
	}
	return response, err
}

func (r *answerReader) end() { r.last.Store(nil) }

// busyFor returns for how long what was last read has been decoded and handled.
func (r *answerReader) busyFor() time.Duration {
	if last := r.last.Load(); last != nil {
		if since := last.readAt.Load(); since != nil {
			return time.Since(*since)
		}
	}
	return 0
}

type answer struct {
	io.ReadCloser
	isJSON  bool
	nesting bounded.Nesting
	// readAt is nil while the server is waited for.
	readAt atomic.Pointer[time.Time]
}

// Read leaves the lists and maps at maxNesting empty.
func (a *answer) Read(buffer []byte) (int, error) {
	a.readAt.Store(nil)
	n, err := a.ReadCloser.Read(buffer)
	a.readAt.Store(new(time.Now()))
	if !a.isJSON {
		return n, err
	}
	for i, c := range buffer[:n] {
		if a.nesting.Next(c) > maxNesting {
			buffer[i] = ' '
		}
	}
	return n, err
}
