package traffic

import (
	"slices"
	"strings"
	"time"
)

// The record says what proxies may hold. It is a list of items, separated by spaces.
// Stored records must stay readable. What is missing or mangled counts as not known,
// which only makes moves wait.
//
//	KEY=VALUE@TIME      the part has been seen so since then
//	KEY<VALUE@TIME      it was so before, until a change that was seen then
//	KEY>VALUE@VERSIONS  a plan writes this to objects that have those resourceVersions
//
// The last is stored before the write. So if a sync reverts that before any plan
// has seen it, the value still counts as held.
const (
	isSince    = '='
	wasUntil   = '<'
	isToBecome = '>'
)

// notKnown is the value of a part before it was first seen.
const notKnown = "?"

// partKey is written KIND/NAME, or KIND alone.
type partKey struct{ kind, name string }

func parseKey(text string) (key partKey) {
	key.kind, key.name, _ = strings.Cut(text, "/")
	return key
}

func (k partKey) appendTo(text []byte) []byte {
	if text = append(text, k.kind...); k.name != "" {
		text = append(append(text, '/'), k.name...)
	}
	return text
}

func (k partKey) String() string { return string(k.appendTo(nil)) }

// history is what is known of one part.
type history struct {
	key   partKey
	value string
	since time.Time
	// held are the earlier values that a proxy may have, and when each was seen to end.
	held []ended
	// last is the value that the stored record has.
	last string
	// next is a value that is being written, to objects that have some versions.
	next, versions string
	// changed says that the stored record is out of date.
	changed bool
}

type ended struct {
	value string
	at    time.Time
}

// item is one of a record's.
type item struct {
	key          partKey
	value, after string
	relation     byte
}

func itemsOf(record string) []item {
	items := make([]item, 0, strings.Count(record, " ")+1)
	for text := range strings.SplitSeq(record, " ") {
		if i := strings.IndexAny(text, "=<>"); i >= 0 {
			value, after, _ := strings.Cut(text[i+1:], "@")
			items = append(items, item{parseKey(text[:i]), value, after, text[i]})
		}
	}
	return items
}

// recall completes the history of a part, which has its key and value. lag is how
// long its changes take to arrive, and versions returns those of its objects.
func (h *history) recall(record []item, now time.Time, lag time.Duration, versions func() string) {
	hold := func(value string, at time.Time) {
		if now.Before(at.Add(lag)) {
			h.hold(value, at)
		}
	}
	h.last, h.since = notKnown, now
	explained, written := false, false
	for _, it := range record {
		if it.key != h.key {
			continue
		}
		switch at, err := time.Parse(time.RFC3339Nano, it.after); {
		case it.relation == isToBecome && it.after == versions():
			h.next, h.versions = it.value, it.after
		case it.relation == isToBecome:
			hold(it.value, now)
			written = true
		case err != nil || at.After(now):
			hold(notKnown, now)
			h.changed = true
		case it.relation == wasUntil:
			hold(it.value, at)
			explained = true
		// Format 2 had no earlier values, and marked an announced write with "!".
		case !strings.ContainsAny(it.value, "!+"):
			h.last, h.since = it.value, at
		}
	}
	if !explained {
		hold(notKnown, h.since)
	}
	if h.last != h.value {
		hold(h.last, now)
		h.since = now
	}
	h.changed = h.changed || written || h.last != h.value
}

// hold adds an earlier value, or holds it for longer.
func (h *history) hold(value string, at time.Time) {
	if i := slices.IndexFunc(h.held, func(e ended) bool { return e.value == value }); i >= 0 {
		h.held[i].at = later(h.held[i].at, at)
	} else if value != h.value {
		h.held = append(h.held, ended{value, at})
	}
}

func (h *history) holds(value string) bool {
	return slices.ContainsFunc(h.held, func(e ended) bool { return e.value == value })
}

// announce notes a write that this plan makes.
func (h *history) announce(value, versions string) {
	if versions != "" && (value != h.next || versions != h.versions) {
		h.next, h.versions, h.changed = value, versions, true
	}
}

// settledAt returns when no proxy has an earlier value any more.
func (h *history) settledAt(lag time.Duration) (at time.Time) {
	for _, e := range h.held {
		at = later(at, e.at.Add(lag))
	}
	return at
}

func (h *history) appendTo(items []string) []string {
	add := func(relation rune, value, after string) {
		items = append(items, h.key.String()+string(relation)+value+"@"+after)
	}
	add(isSince, h.value, h.since.UTC().Format(time.RFC3339Nano))
	for _, e := range h.held {
		add(wasUntil, e.value, e.at.UTC().Format(time.RFC3339Nano))
	}
	if h.versions != "" {
		add(isToBecome, h.next, h.versions)
	}
	return items
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
