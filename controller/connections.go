package controller

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"syscall"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/trafficshift/trafficshift/internal/providers"
)

const (
	// maxResponse bounds a provider's answer, after decompression.
	maxResponse        = 1 << 20
	maxResponseHeaders = 64 << 10
	maxRedirects       = 10
	// maxTimeout bounds the time that a metric may give a request.
	maxTimeout = 10 * time.Minute
)

// SigV4 is a metric's authentication.sigv4: Region, Profile and RoleARN.
type SigV4 = providers.SigV4

// Signer adds AWS's signature to a request. Package sigv4 has one.
type Signer func(request *http.Request, as SigV4) error

// connections are shared by all metrics. They carry no credentials.
type connections struct {
	verified, unverified http.RoundTripper
	sign                 Signer
}

func newConnections(sign Signer) connections {
	transport := func(insecure bool) http.RoundTripper {
		return &http.Transport{
			Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Control: refuseMetadataService}).DialContext,
			TLSClientConfig: &tls.Config{InsecureSkipVerify: insecure}, TLSHandshakeTimeout: readTimeout, ForceAttemptHTTP2: true,
			MaxIdleConns: 100, IdleConnTimeout: 90 * time.Second, MaxResponseHeaderBytes: maxResponseHeaders,
		}
	}
	return connections{verified: transport(false), unverified: transport(true), sign: sign}
}

// refuseMetadataService keeps a metric from copying the node's cloud credentials
// into a status. It sees the address after the name has been resolved.
func refuseMetadataService(_, address string, _ syscall.RawConn) error {
	target, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	ip := target.Addr().Unmap().WithZone("")
	// AWS, Google and Alibaba also have theirs outside the link-local ranges.
	if ip.IsLinkLocalUnicast() || netip.MustParsePrefix("fd00:ec2::/32").Contains(ip) || ip.String() == "fd20:ce::254" || ip.String() == "100.100.100.200" {
		return errors.New("a metric may not use a link-local address or a cloud's metadata service")
	}
	return nil
}

type roundTripper func(*http.Request) (*http.Response, error)

func (send roundTripper) RoundTrip(request *http.Request) (*http.Response, error) {
	return send(request)
}

// client returns the client for one measurement, which ctx bounds.
func (c connections) client(ctx context.Context, a *providers.Access) (*http.Client, error) {
	auth := &a.Authentication
	transport := c.verified
	if a.Insecure {
		transport = c.unverified
	}
	limited := roundTripper(func(request *http.Request) (*http.Response, error) {
		response, err := transport.RoundTrip(request)
		if err == nil {
			response.Body = http.MaxBytesReader(nil, response.Body, maxResponse)
		}
		return response, err
	})
	var token *oauth2.Token
	if o := auth.OAuth2; o.IsSet() {
		credentials := clientcredentials.Config{TokenURL: o.TokenURL, ClientID: o.ClientID, ClientSecret: o.ClientSecret, Scopes: o.Scopes}
		var err error
		token, err = credentials.Token(context.WithValue(ctx, oauth2.HTTPClient, &http.Client{Transport: limited, CheckRedirect: stayAtOrigin}))
		if err != nil {
			return nil, fmt.Errorf("get an OAuth2 token: %w", explain(err))
		}
	}
	return &http.Client{CheckRedirect: stayAtOrigin, Transport: roundTripper(func(request *http.Request) (*http.Response, error) {
		request = request.Clone(request.Context())
		for _, header := range a.Headers {
			if http.CanonicalHeaderKey(header.Key) == "Host" {
				request.Host = header.Value
			}
			// A Secret made from a file ends in a newline, which no header may have.
			request.Header.Set(header.Key, strings.TrimSpace(header.Value))
		}
		if basic := auth.BasicAuth; basic.Username+basic.Password != "" {
			request.SetBasicAuth(basic.Username, basic.Password)
		}
		if token != nil {
			token.SetAuthHeader(request)
		}
		if auth.SigV4 != (SigV4{}) {
			if err := c.sign(request, auth.SigV4); err != nil {
				return nil, fmt.Errorf("sign the request: %w", err)
			}
		}
		return limited(request)
	})}, nil
}

// fetch returns the body of an answer with a status of 2xx.
func (c connections) fetch(request *http.Request, a *providers.Access) ([]byte, error) {
	client, err := c.client(request.Context(), a)
	if err != nil {
		return nil, err
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, explain(err)
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return nil, fmt.Errorf("the server answered with the status %d", response.StatusCode)
	}
	body, err := io.ReadAll(response.Body)
	return body, explain(err)
}

// stayAtOrigin keeps credentials from following a redirect to another server.
func stayAtOrigin(request *http.Request, via []*http.Request) error {
	if first := via[0].URL; request.URL.Scheme != first.Scheme || request.URL.Host != first.Host {
		return errors.New("the server redirects to another scheme, host or port; give the final address")
	}
	if len(via) > maxRedirects {
		return errors.New("the server redirects too often")
	}
	return nil
}

// withTimeout bounds a measurement by a metric's timeout, or else by a default.
func withTimeout(ctx context.Context, timeout, unset time.Duration) (context.Context, context.CancelFunc) {
	if timeout <= 0 {
		timeout = unset
	}
	return context.WithTimeout(ctx, min(timeout, maxTimeout))
}

func seconds(n int64) time.Duration {
	return time.Duration(min(max(n, 0), math.MaxInt32)) * time.Second
}

// explain words a request's error for a status. It leaves the URL out, which may
// hold a Secret in an encoding that is not masked.
func explain(err error) error {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return fmt.Errorf("the answer is larger than %d bytes; ask for less", maxResponse)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("no answer came within the metric's timeout")
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		if failed.Op == "parse" {
			return errors.New("the address is not a URL")
		}
		return failed.Err
	}
	return err
}
