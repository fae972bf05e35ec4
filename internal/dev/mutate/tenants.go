package main

// ofTenants keep a bad object, or another controller's, from doing harm.
var ofTenants = []safeguard{
	never("decode: a bad Service name moves nothing", "rollout/internal/validate/validate.go", "ro.SpecError.BarsAbort()"),
	{"decode: a bad run has no verdict", "api/v1alpha1/decode.go", "r.Status = AnalysisRunStatus{}", ""},
	never("decode: a bad run is an error", "internal/owned/analysis/run.go", "bad != nil"),
	always("decode: a bad run is not taken up", "internal/owned/analysis/run.go", "run.DecodeError() == nil"),
	never("decode: a bad template starts no run", "internal/owned/analysis/build.go", "t.bad != nil"),
	{"decode: a bad status is reported", "rollout/internal/validate/validate.go", "StatusError; bad != nil", "StatusError; false"},
	always("decode: a bad experiment does not succeed", "internal/owned/arms/status.go", "e.DecodeError() == nil"),
	never("decode: a bad experiment is no evidence", "internal/owned/arms/status.go", "e.DecodeError() != nil"),
	never("instance: another's marks stay", "rollout/internal/release/release.go", "ownersID != instanceID"),
	always("marks: one write for an object", "rollout/internal/routing/marks.go", "!slices.ContainsFunc(planned, sameTarget)"),
	never("marks: another Rollout's action is refused", "alb/check.go", `key != ""`),
	{"hand-back: it waits for an adoption", "rollout/internal/handback/handback.go", "adoption(facts, lanes), ", ""},
}
