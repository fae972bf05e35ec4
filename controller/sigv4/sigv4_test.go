package sigv4_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/trafficshift/trafficshift/controller"
	"github.com/trafficshift/trafficshift/controller/sigv4"
)

func TestSigning(t *testing.T) {
	assumed := 0
	sts := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assumed++
		fmt.Fprintf(w, `<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>%s</AccessKeyId><SecretAccessKey>s</SecretAccessKey>
			<SessionToken>token</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>`, r.FormValue("RoleArn"))
	}))
	defer sts.Close()
	for name, value := range map[string]string{
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_ACCESS_KEY_ID": "own", "AWS_SECRET_ACCESS_KEY": "secret", "AWS_SESSION_TOKEN": "", "AWS_ENDPOINT_URL_STS": sts.URL,
		"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull, "AWS_REGION": "", "AWS_DEFAULT_REGION": "", "AWS_PROFILE": "",
	} {
		t.Setenv(name, value)
	}
	sign := sigv4.New()
	signed := func(as controller.SigV4, body string) string {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "https://metrics.example/api/v1/query", strings.NewReader(body))
		if err == nil {
			err = sign(request, as)
		}
		return fmt.Sprint(request.Header.Get("Authorization"), " ", request.Header.Get("X-Amz-Security-Token"), " ", err)
	}
	role := controller.SigV4{Region: "north", RoleARN: "reader"}
	for as, want := range map[controller.SigV4]string{
		{Region: "north"}:                  `^AWS4-HMAC-SHA256 Credential=own/\d{8}/north/aps/aws4_request, .*Signature=\w{64}  <nil>$`,
		role:                               `Credential=reader/.* token <nil>$`,
		{RoleARN: "reader"}:                "there is no region",
		{Region: "north", Profile: "none"}: "load AWS's settings",
	} {
		if got := signed(as, "query=a"); !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("%+v: got %q, want %q", as, got, want)
		}
	}
	if signed(role, "query=a") == signed(role, "query=b") || assumed != 1 {
		t.Errorf("the signature leaves out the body, or the role was assumed %d times", assumed)
	}
}
