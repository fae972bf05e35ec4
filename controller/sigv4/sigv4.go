// Package sigv4 signs the requests of Prometheus metrics for Amazon's managed
// Prometheus. It is a package of its own so that only its importers link AWS's SDK.
package sigv4

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	signerv4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"k8s.io/utils/lru"

	"github.com/trafficshift/trafficshift/controller"
)

// maxIdentities bounds how many regions, profiles and roles keep their credentials.
const maxIdentities = 256

// New returns a value for [controller.Options.SigV4]. It signs with the SDK's default
// credentials, after assuming a metric's role if that names one.
func New() controller.Signer {
	identities := lru.New(maxIdentities)
	return func(request *http.Request, as controller.SigV4) error {
		cached, _ := identities.Get(as)
		identity, found := cached.(aws.Config)
		if !found {
			var err error
			if identity, err = load(request.Context(), as); err != nil {
				return err
			}
			identities.Add(as, identity)
		}
		return sign(request, &identity)
	}
}

func load(ctx context.Context, as controller.SigV4) (aws.Config, error) {
	identity, err := config.LoadDefaultConfig(ctx, config.WithRegion(as.Region), config.WithSharedConfigProfile(as.Profile))
	switch {
	case err != nil:
		return identity, fmt.Errorf("load AWS's settings: %w", err)
	case identity.Region == "":
		return identity, errors.New("there is no region; give the metric one, or the controller AWS_REGION")
	case as.RoleARN != "":
		identity.Credentials = aws.NewCredentialsCache(stscreds.NewAssumeRoleProvider(sts.NewFromConfig(identity), as.RoleARN))
	}
	return identity, nil
}

func sign(request *http.Request, identity *aws.Config) error {
	credentials, err := identity.Credentials.Retrieve(request.Context())
	if err != nil {
		return fmt.Errorf("get AWS credentials: %w", err)
	}
	digest := sha256.New()
	if request.GetBody != nil {
		body, err := request.GetBody()
		if err != nil {
			return err
		}
		if _, err := io.Copy(digest, body); err != nil {
			return err
		}
	}
	return signerv4.NewSigner().SignHTTP(request.Context(), credentials, request, hex.EncodeToString(digest.Sum(nil)), "aps", identity.Region, time.Now())
}
