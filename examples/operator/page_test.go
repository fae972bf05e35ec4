package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"testing"
)

func freeAddress(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// awaitPage waits until a page matches pattern, and returns the last submatch.
func awaitPage(t testing.TB, address, pattern string) (found string) {
	t.Helper()
	want := regexp.MustCompile(pattern)
	eventually(t, func() error {
		response, err := http.Get("http://" + address)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		if err != nil {
			return err
		}
		match := want.FindSubmatch(body)
		if match == nil {
			return fmt.Errorf("%s answered %s without %q", address, response.Status, pattern)
		}
		found = string(match[len(match)-1])
		return nil
	})
	return found
}

// metric waits for a series, written as on the page, and returns its value.
func metric(t testing.TB, address, series string) float64 {
	t.Helper()
	value, err := strconv.ParseFloat(awaitPage(t, address+"/metrics", `(?m)^`+regexp.QuoteMeta(series)+` (\S+)$`), 64)
	check(t, err)
	return value
}
