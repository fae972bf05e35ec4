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
//	KEY^ARRIVAL@TIME    the last sign said so, and a Pending ended then, if a time is given
//
// The third is stored before the write. So if a sync reverts that before any plan
// has seen it, the value still counts as held.
const (
	isSince    = '='
	wasUntil   = '<'
	isToBecome = '>'
	hasSign    = '^'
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
	// last is the value that the stored record has, and lastSince its time.
	last      string
	lastSince time.Time
	// next is a value that is being written, to objects that have some versions.
	next, versions string
	// arrival is what the last sign of this version said, and resumed when a Pending ended.
	arrival Arrival
	resumed time.Time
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
	// recalled says that some history has taken it in.
	recalled bool
}

func parseItem(text string) (it item, ok bool) {
	i := strings.IndexAny(text, "=<>^")
	if i < 0 {
		return it, false
	}
	it.key, it.relation = parseKey(text[:i]), text[i]
	it.value, it.after, _ = strings.Cut(text[i+1:], "@")
	return it, true
}

func itemsOf(record string) []item {
	items := make([]item, 0, strings.Count(record, " ")+1)
	for text := range strings.SplitSeq(record, " ") {
		if it, ok := parseItem(text); ok {
			items = append(items, it)
		}
	}
	return items
}

// recall completes the history of a part, which has its key and value. lag is how
// long its changes take to arrive, and versions returns those of its objects.
func (h *history) recall(record []item, now time.Time, lag time.Duration, versions func() string) {
	hold := func(value string, at time.Time) {
		if now.Before(later(at, h.timerStart(now)).Add(lag)) {
			h.hold(value, at)
		}
	}
	h.last, h.since = notKnown, now
	h.recallSign(record, now)
	explained, written := h.arrival == Arrived, false
	for i, it := range record {
		if it.key != h.key {
			continue
		}
		record[i].recalled = true
		switch at, err := time.Parse(time.RFC3339Nano, it.after); {
		case it.relation == hasSign:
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
			h.last, h.lastSince, h.since = it.value, at, at
		}
	}
	if !explained {
		hold(notKnown, h.since)
	}
	if h.last != h.value {
		hold(h.last, now)
		h.since = now
	}
	if written || h.last != h.value {
		h.renew()
	}
}

func (h *history) recallSign(record []item, now time.Time) {
	if i := slices.IndexFunc(record, func(it item) bool { return it.key == h.key && it.relation == hasSign }); i >= 0 {
		h.arrival = Arrival(record[i].value)
		if at, err := time.Parse(time.RFC3339Nano, record[i].after); err == nil && !at.After(now) {
			h.resumed = at
		} else if record[i].after != "" {
			h.arrival = Pending
		}
	}
}

// renew notes a new version, which no earlier sign has seen arrive.
func (h *history) renew() {
	if h.changed = true; h.arrival != Pending {
		h.arrival = ""
	}
}

// version names the last change, by when it was seen.
func (h *history) version() string {
	last := slices.MaxFunc(h.held, func(a, b ended) int { return a.at.Compare(b.at) })
	return h.key.String() + "@" + last.at.UTC().Format(time.RFC3339Nano)
}

// take notes what a sign says, or with "" that there is none.
func (h *history) take(arrival Arrival, now time.Time) {
	if arrival == h.arrival || arrival == "" && h.arrival != Pending {
		return
	}
	if h.resumed, h.arrival, h.changed = h.timerStart(now), arrival, true; arrival == Arrived {
		h.held, h.resumed = nil, time.Time{}
	}
}

// timerStart returns the time before which no settle time counts.
func (h *history) timerStart(now time.Time) time.Time {
	if h.arrival == Pending {
		return now
	}
	return h.resumed
}

// hold adds an earlier value, or holds it for longer.
func (h *history) hold(value string, at time.Time) {
	if i := slices.IndexFunc(h.held, func(e ended) bool { return e.value == value }); i >= 0 {
		h.held[i].at = later(h.held[i].at, at)
	} else if value != h.value {
		h.held = append(h.held, ended{value, at})
	}
}

// announce notes a write that this plan makes.
func (h *history) announce(value, versions string) {
	if versions != "" && (value != h.next || versions != h.versions) {
		h.next, h.versions, h.changed = value, versions, true
	}
}

func (h *history) appendTo(items []string) []string {
	add := func(relation rune, value, after string) {
		items = append(items, h.key.String()+string(relation)+value+"@"+after)
	}
	add(isSince, h.value, h.since.UTC().Format(time.RFC3339Nano))
	for _, e := range h.held {
		add(wasUntil, e.value, e.at.UTC().Format(time.RFC3339Nano))
	}
	switch {
	case len(h.held) > 0 && !h.resumed.IsZero():
		add(hasSign, string(h.arrival), h.resumed.UTC().Format(time.RFC3339Nano))
	case len(h.held) > 0 && h.arrival != "", h.arrival == Arrived:
		add(hasSign, string(h.arrival), "")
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
