package main

const arrival = "traffic/arrival.go"

// ofSigns keep a sign from ending a wait too soon, and an abort from waiting for one.
var ofSigns = []safeguard{
	always("sign: it counts for one version", arrival, "sign.Change == change"),
	{"sign: a new version has not arrived", "traffic/record.go", "h.arrival != Pending {\n\t\th.arrival = \"\"", "false {\n\t\th.arrival = \"\""},
	{"sign: a pending change outlasts the timer", "traffic/record.go", "if h.arrival == Pending {", "if false {"},
	{"sign: the timer starts when that ends", "traffic/record.go", "return h.resumed", "return time.Time{}"},
	{"sign: an abort waits for none", rule, "!t.skipsOverdue", "true"},
	{"sign: no step completes before it", arrival, "p.unarrived == \"\" && rejected < 0", "rejected < 0"},
	never("sign: a route's older generation is pending", arrival, "behind != \"\""),
	{"sign: a rejected route gets no weight", "traffic/shift.go", "r.Rejected == \"\" && ", ""},
}
