package controller

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"syscall"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

const (
	// maxResponse bounds a provider's answer, after decompression.
	maxResponse  = 1 << 20
	maxRedirects = 10
	// maxTimeoutSeconds bounds the time that a metric may give a request.
	maxTimeoutSeconds = 600
)

// access is how a metric reaches its server, in the fields that providers share.
type access struct {
	Insecure bool
	Headers  []struct{ Key, Value string }

	Authentication struct {
		BasicAuth struct{ Username, Password string }
		OAuth2    struct {
			TokenURL, ClientID, ClientSecret string
			Scopes                           []string
		}
		SigV4 struct{ Region, Profile, RoleARN string }
	}
}

// connections are shared by all metrics. They carry no credentials.
type connections struct{ verified, unverified http.RoundTripper }

func newConnections() connections {
	transport := func(insecure bool) http.RoundTripper {
		return &http.Transport{
			Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Control: refuseMetadataService}).DialContext,
			TLSClientConfig: &tls.Config{InsecureSkipVerify: insecure}, TLSHandshakeTimeout: readTimeout, ForceAttemptHTTP2: true,
			MaxIdleConns: 100, IdleConnTimeout: 90 * time.Second, MaxResponseHeaderBytes: maxResponse,
		}
	}
	return connections{verified: transport(false), unverified: transport(true)}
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
func (c connections) client(ctx context.Context, a *access) (*http.Client, error) {
	auth := &a.Authentication
	if auth.SigV4.Region+auth.SigV4.Profile+auth.SigV4.RoleARN != "" {
		return nil, errors.New("authentication.sigv4 is not supported; use a signing proxy, or leave analyses to a controller that has it")
	}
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
	if o := auth.OAuth2; o.TokenURL+o.ClientID+o.ClientSecret != "" {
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
		return limited(request)
	})}, nil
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

// withTimeout bounds a measurement by a metric's seconds, or else by a default.
func withTimeout(ctx context.Context, seconds, unset int64) (context.Context, context.CancelFunc) {
	if seconds <= 0 {
		seconds = unset
	}
	return context.WithTimeout(ctx, time.Duration(min(seconds, maxTimeoutSeconds))*time.Second)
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
