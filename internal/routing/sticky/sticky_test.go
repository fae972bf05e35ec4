package sticky_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	_ "github.com/trafficshift/trafficshift/internal/dev/golden" // for -update
	"github.com/trafficshift/trafficshift/internal/routing/sticky"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

const stable, canary, byWeights = 0, 1, -1

var header, cookie = router.Identifier{Header: "x-user"}, router.Identifier{Cookie: "s.id"}

// lanes returns a function that gives the lane of a header's value. It searches, as
// Traefik does, so an expression has to bring its own anchors.
func lanes(id router.Identifier, weights ...int64) func(value string) int {
	buckets := sticky.Buckets(id, weights)
	var expressions []*regexp.Regexp
	for _, bucket := range buckets {
		expressions = append(expressions, regexp.MustCompile(bucket.Regex))
	}
	return func(value string) int {
		for i, expression := range expressions {
			if expression.MatchString(value) {
				return buckets[i].Lane
			}
		}
		return byWeights
	}
}

func endings(alphabet string) (all []string) {
	for _, first := range alphabet {
		for _, second := range alphabet {
			all = append(all, string(first)+string(second))
		}
	}
	return all
}

func TestUsersMoveOnlyForwardAndWithinTheWeight(t *testing.T) {
	const digits, lower, upper = "0123456789", "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	for alphabet, shortBy := range map[string]float64{
		digits: 0, digits + "abcdef": 1.2, digits + "ABCDEF": 1.2, digits + lower: 1, digits + lower + upper: 1, digits + lower + upper + "-_": 7,
	} {
		users, moved := endings(alphabet), map[string]bool{}
		for weight := int64(1); weight < 100; weight++ {
			laneOf := lanes(header, 100-weight, weight)
			for _, user := range users {
				switch lane := laneOf("user-" + user); {
				case lane == canary:
					moved[user] = true
				case lane != stable || moved[user]:
					t.Fatalf("at %d%%, %q has lane %d, and has been on the canary: %v", weight, user, lane, moved[user])
				}
			}
			if share := 100 * float64(len(moved)) / float64(len(users)); share == 0 || share > float64(weight) || share < float64(weight)-shortBy {
				t.Errorf("at %d%%, the canary has %.2f%% of the endings of %s", weight, share, alphabet)
			}
		}
	}
}

func TestOnlyTheEndingOfTheIdentifierCounts(t *testing.T) {
	for id, values := range map[router.Identifier]map[string]int{
		header: {
			"24": canary, "25": stable, "0024": canary, "2425": stable, "4": stable, "x-aF": canary, "x-Af": canary, "x-fa": stable,
			"00==": canary, "99==": stable, "00%3D%3d": canary, "99%3D": stable, "é": stable, "00!": stable, "": byWeights,
		},
		cookie: {
			"s.id=00": canary, "a=99; s.id=00; b=99": canary, "a=99;s.id=x00;b=99": canary, `s.id="00"`: canary, "s.id=a=00": canary,
			"s.id=99": stable, "a=00; s.id=99; b=00": stable, "s.id=0; b=00": stable, `s.id="99"`: stable,
			"xs.id=00": byWeights, "sxid=00": byWeights, "S.ID=00": byWeights, "a=s.id=00": byWeights, "s.id=; b=00": byWeights,
		},
	} {
		for value, want := range values {
			if got := lanes(id, 75, 25)(value); got != want {
				t.Errorf("%+v: %q has lane %d, want %d", id, value, got, want)
			}
		}
	}
	// Unescaped, the padding's own ending would be the canary's by now.
	if got := lanes(header, 50, 50)("99%3D"); got != stable {
		t.Errorf("an escaped padding has lane %d", got)
	}
}

func TestArmsKeepTheirUsersWhateverTheCanaryHas(t *testing.T) {
	for weight, want := range map[int64]map[int]string{
		0:  {stable: "00-64", 4: "65-74", 2: "75-99"},
		62: {canary: "00-61", stable: "62-64", 4: "65-74", 2: "75-99"},
		65: {canary: "00-64", 4: "65-74", 2: "75-99"},
	} {
		laneOf, got := lanes(header, 65-weight, weight, 25, traffic.Unnamed, 10), map[int]string{}
		for _, user := range endings("0123456789") {
			first, _, _ := strings.Cut(got[laneOf(user)]+user, "-")
			got[laneOf(user)] = first + "-" + user
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("with the canary at %d (-want +got):\n%s", weight, diff)
		}
	}
}

func TestOneLaneNeedsNoBuckets(t *testing.T) {
	for _, weights := range [][]int64{{100, 0}, {0, 100}, {0, 0}, {7, 0, traffic.Unnamed}, nil} {
		if buckets := sticky.Buckets(header, weights); buckets != nil {
			t.Errorf("%v: got %+v", weights, buckets)
		}
	}
}

func TestTheLongestNameFitsInIstiosLimit(t *testing.T) {
	id, err := sticky.Parse("cookie:" + strings.Repeat(".", 256))
	if err != nil {
		t.Fatal(err)
	}
	for weight := int64(1); weight < 1000; weight++ {
		if regex := sticky.Buckets(id, []int64{1000 - weight, weight})[0].Regex; len(regex) > 1024 {
			t.Fatalf("%d of 1000 takes %d bytes", weight, len(regex))
		}
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"header:X-User":                      "{x-user }",
		" Header: x-user\n":                  "{x-user }",
		"cookie:__Host-SID":                  "{ __Host-SID}",
		"":                                   `is ""`,
		"x-user":                             `is "x-user"`,
		"cookie=sid":                         `is "cookie=sid"`,
		"query:user":                         `is "query:user"`,
		"header:":                            `is "header:"`,
		"header::path":                       `is "header::path"`,
		"cookie:a, b":                        `is "cookie:a, b"`,
		"header:Cookie":                      "names the header that has all the cookies, which any of them changes",
		"cookie:" + strings.Repeat("a", 257): "has a name of 257 bytes, and the limit is 256",
	} {
		id, err := sticky.Parse(text)
		got := fmt.Sprint(id)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestOnlyALaneWithoutWeightIsAStray(t *testing.T) {
	const no = traffic.Unnamed
	buckets := []traffic.Route{{Weights: []int64{no, 100}}, {Weights: []int64{100, no}}}
	if strays := sticky.Strays(buckets, []traffic.Route{{Weights: []int64{75, 25}}}); strays != nil {
		t.Errorf("in step with the weights: got %+v", strays)
	}
	want := []traffic.Route{{Kind: traffic.Mirrored, Managed: true, Stray: true, Weights: []int64{no, 1}}}
	if diff := cmp.Diff(want, sticky.Strays(buckets, []traffic.Route{{Weights: []int64{100, 0}}})); diff != "" {
		t.Errorf("after a revert of the weights (-want +got):\n%s", diff)
	}
}
